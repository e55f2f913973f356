package policy

import (
	"memplay/memory"
	"memplay/memory/text/prose"
)

func ruleRemarks(t memory.Turn, r memory.Request) []string {
	m := t.MemoryAt(r)
	return []string{windowRemark(m), limitRemark(m), summaryRemark(m, summaryBefore(t, r))}
}

// summaryBefore is the attempt at a summary since the request before, which may have been made at the end of the last turn, or nil.
func summaryBefore(t memory.Turn, r memory.Request) *memory.Update {
	attempt := memory.UpdateBy(memory.SummaryStep, r.Updates)
	if attempt == nil && t.SummarizedBefore(r) && !r.Summary.Edited {
		return &r.Summary
	}
	return attempt
}

// windowRemark is about memory whose transcript ends inside a turn.
func windowRemark(m memory.Memory) string {
	t, start, input := m.Transcript, m.PendingStart, m.Transcript.End(m.Transcript.Turns())
	switch {
	case start == 1 && input == 0 && t.OpensWithoutInput():
		return ""
	case start == len(t) && m.Summary.Text == "" && m.Settings.HasInstructions():
		return "Only the system prompt was sent, because the rules cut the whole of the current turn."
	case start == len(t) && m.Summary.Text == "":
		return "No message was sent, because the rules cut the whole of the current turn."
	case start > input && m.Summary.Text == "":
		return "The user's message of this very turn was cut off."
	case start > input:
		return "The user's message of this very turn was summarised, and not sent."
	case m.ItemsCut > 0:
		return "The cut fell inside a message, so its tool call was sent without what came before it."
	case m.Summary.Text == "" && !t.StartsTurn(start):
		return "The history opens with a message of the AI's, which some providers refuse."
	}
	return ""
}

func limitRemark(m memory.Memory) string {
	s := m.Settings
	if s.KeepsByNumber() || s.Trigger != always || len(m.Window()) == 0 || m.WindowTokens() <= s.WindowLimit() {
		return ""
	}
	reason := "these rules do not cut into the current turn"
	if m.WindowStart < m.Transcript.End(m.Transcript.Turns()) {
		reason = "these rules do not check it before every request"
	}
	held, limit := prose.Count(m.WindowTokens(), "token"), prose.Number(max(0, s.WindowLimit()))
	return "The window held " + held + ", over its limit of " + limit + ", because " + reason + "."
}

// summaryRemark is about the summary that was made just before the request. attempt may be nil.
func summaryRemark(m memory.Memory, attempt *memory.Update) string {
	if attempt == nil {
		return ""
	}
	reads := prose.Count(m.Settings.SummaryReads, "token")
	switch {
	case attempt.Failed():
		return "The summary call failed, so its messages were sent whole: " + attempt.Call.Failure + "."
	case !attempt.MadeCall():
		return "No summary call was made, because the last " + reads + " of what was cut hold no user message. All of it is lost."
	case isCutShort(m.RequestFor(m.Step(memory.SummaryStep), *attempt), *attempt):
		return "The summariser saw just the last " + reads + " of what was cut, from the first user message in them. The rest is lost."
	case attempt.From == attempt.To:
		return "The messages that are kept reach the trigger by themselves, so the summary alone was summarised again."
	}
	return ""
}

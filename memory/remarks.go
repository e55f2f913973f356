package memory

import (
	"slices"

	"memplay/memory/text/prose"
)

// Remarks says, a sentence for each, where the rules did something to one of the turn's requests that their user may not expect.
func (t Turn) Remarks(r Request) (remarks []string) {
	m := t.memoryAt(r)
	remarks = append(remarks, m.recordedRemarks(t.After.Transcript[r.Message])...)
	if m.Strategy().ByRules {
		remarks = append(remarks, m.windowRemark(), m.limitRemark(), m.summaryRemark(t.foldBefore(r)))
	}
	if m.Settings.Clears() {
		remarks = append(remarks, t.RequestPrompt(r).clearingRemark())
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
}

// foldBefore is the attempt at a summary since the request before, which may have been made at the end of the last turn, or nil.
func (t Turn) foldBefore(r Request) *Summary {
	if r.Fold == nil && t.SummarizedBefore(r) && !r.Summary.Edited {
		return &r.Summary
	}
	return r.Fold
}

// clearingRemark is about the results at the end of the prompt, which no earlier request has carried.
func (p Prompt) clearingRemark() string {
	t, unseen := p.Memory.Transcript, 0
	for i := len(t) - 1; i > p.inputAt && t[i].Role == Tool; i-- {
		if p.IsCleared(i) {
			unseen++
		}
	}
	if unseen == 0 {
		return ""
	}
	return "The model never saw " + prose.Count(unseen, "tool result") + " whole, because clearing did not spare all that had just arrived."
}

// windowRemark is about memory whose transcript ends inside a turn.
func (m Memory) windowRemark() string {
	t, start, input := m.Transcript, m.PendingStart, m.Transcript.End(m.Transcript.Turns())
	switch {
	case start == 1 && input == 0 && t.opensWithoutInput():
		return ""
	case start == len(t) && m.Summary.Text == "" && m.Settings.hasInstructions():
		return "Only the system prompt was sent, because the rules cut the whole of the current turn."
	case start == len(t) && m.Summary.Text == "":
		return "No message was sent, because the rules cut the whole of the current turn."
	case start > input && m.Summary.Text == "":
		return "The user's message of this very turn was cut off."
	case start > input:
		return "The user's message of this very turn was summarised, and not sent."
	case m.ItemsCut > 0:
		return "The cut fell inside a message, so its tool call was sent without what came before it."
	case m.Summary.Text == "" && !t.startsTurn(start):
		return "The history opens with a message of the AI's, which some providers refuse."
	}
	return ""
}

func (m Memory) limitRemark() string {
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

// summaryRemark is about the summary that was made just before the request. fold may be nil.
func (m Memory) summaryRemark(fold *Summary) string {
	if fold == nil {
		return ""
	}
	reads := prose.Count(m.Settings.SummaryReads, "token")
	switch {
	case fold.Failed():
		return "The summary call failed, so its messages were sent whole: " + fold.Call.Failure + "."
	case !fold.MadeCall():
		return "No summary call was made, because the last " + reads + " of what was cut hold no user message. All of it is lost."
	case m.Request(fold).isCutShortOf(fold):
		return "The summariser saw just the last " + reads + " of what was cut, from the first user message in them. The rest is lost."
	case fold.From == fold.To:
		return "The messages that are kept reach the trigger by themselves, so the summary alone was summarised again."
	}
	return ""
}

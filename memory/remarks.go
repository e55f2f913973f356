package memory

import (
	"slices"

	"memplay/memory/prose"
)

// Remarks says, a sentence for each, where the rules did something to one of the turn's requests that their user may not expect.
func (t Turn) Remarks(r Request) (remarks []string) {
	m := t.memoryAt(r)
	if m.Strategy().ByRules {
		remarks = append(remarks, m.windowRemark(), m.limitRemark(), m.summaryRemark(r.Fold))
	}
	if m.Settings.Clears() {
		remarks = append(remarks, t.RequestPrompt(r).clearingRemark())
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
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
	t, start := m.Transcript, m.PendingStart
	switch {
	case start == len(t) && m.Summary.Text == "":
		return "Only the system prompt was sent, because the current turn does not fit."
	case start > t.End(t.Turns()) && m.Summary.Text == "":
		return "The user's message of this very turn was cut off."
	case start > t.End(t.Turns()):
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
	keepsBySize := s.KeepBy == KeepLimit || s.KeepBy == KeepFlush
	if !keepsBySize || s.Trigger != always || len(m.Window()) == 0 || m.WindowTokens() <= s.WindowLimit() {
		return ""
	}
	return "The window held " + prose.Count(m.WindowTokens(), "token") + ", over its limit of " + prose.Number(max(0, s.WindowLimit())) +
		", because these rules do not cut into the current turn."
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

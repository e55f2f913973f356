package playground

import (
	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

func hasSummary(m memory.Memory) bool { return m.Summary.Text != "" || m.Summary.Edited }

func summaryAbsence(m memory.Memory) string {
	switch {
	case !m.Summarizes() && m.SummaryStart > 0:
		return "This strategy keeps no summary. So far it has forgotten " + prose.Count(m.SummaryStart, "message") + "."
	case !m.Summarizes():
		return "This strategy keeps no summary."
	case m.SummaryStart > 0 && m.PendingCount() == 0:
		return "The last reset emptied the summary. A new one is written when a message leaves the recent window."
	case m.PendingCount() > 0, policy.AsksForSummary(m):
		return "No summary has been written yet."
	}
	return "No summary yet. One is written when the first message leaves the recent window."
}

func summaryOrigin(m memory.Memory) string {
	origin := "By " + model.Label(m.Summary.Call.Model) + "."
	if m.Summary.Inline {
		origin = "By " + model.Label(m.Summary.Call.Model) + ", with its reply."
	}
	if !m.Summary.MadeCall() {
		origin = "No model wrote it."
	}
	if m.Summary.Edited {
		origin = "Edited by hand."
	}
	if m.SummarizedCount() > 0 {
		origin = "Covers " + ui.MessageRange(m.SummaryStart, m.PendingStart) + ". " + origin
	}
	return origin
}

// summaryBacklog says why the summary is behind, as far as the turn on show knows, or is empty.
func (p Playground) summaryBacklog() string {
	m := p.Memory()
	if t := p.turn(); t != nil && policy.WarningOn(memory.PartSummary, *t) != "" && t.After.State == m.State {
		return policy.WarningOn(memory.PartSummary, *t)
	}
	if m.PendingCount() == 0 {
		return ""
	}
	return prose.Count(m.PendingCount(), "message") +
		" pending: out of the window, but sent whole until summarised. The next turn does that in one call."
}

// editInForce returns the hand edit that the present summary descends from, or nil.
func (p Playground) editInForce() *memory.Edit {
	edit, m := p.Chat.Edit(), p.Chat.Memory
	if edit == nil || p.past() || !m.Summarizes() || m.Transcript.End(edit.Turn) < m.SummaryStart {
		return nil
	}
	return edit
}

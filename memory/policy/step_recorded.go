package policy

import (
	"context"

	"memplay/memory"
	"memplay/memory/conversation"
)

// asRecorded sends what a recorded application sent.
var asRecorded = Step{
	Step: memory.Step{
		Name: memory.AsRecorded,
		BeforeRequest: func(_ context.Context, _ memory.Roles, m memory.Memory, answer *conversation.Message) (memory.Memory, *memory.Update) {
			if answer == nil {
				return m, nil
			}
			return asSent(m, answer)
		},
		Shape: func(p memory.Prompt) memory.Plan {
			if p.Plan.IsVerbatim {
				return p.Plan
			}
			return withSummary(p, "") // the application's own words are in the text
		},
	},
	Reason: func(memory.Memory) string { return "The application chose what to send" },
	Remarks: func(t memory.Turn, r memory.Request) []string {
		const unseen = "This request was not seen: a later one brought its answer. It is shown and counted as if it had held every message."
		if r.Sent != nil {
			return r.Sent.Remarks
		}
		return []string{onlyIf(t.After.Transcript[r.Message].Unseen, unseen)}
	},
}

// recordedCuts follows only the compactions of a log, so that other steps can act on what those leave.
var recordedCuts = Step{
	Step: memory.Step{
		Name: RecordedCutsName,
		BeforeRequest: func(_ context.Context, _ memory.Roles, m memory.Memory, answer *conversation.Message) (memory.Memory, *memory.Update) {
			if answer == nil {
				return m, nil
			}
			return shortenedBy(m, answer.Shortening)
		},
		Shape: func(p memory.Prompt) memory.Plan { return withSummary(p, "") },
	},
	Reason: func(memory.Memory) string { return "The application chose when to compact" },
}

// FollowsRecordedCuts reports whether the settings' summaries are those that an application wrote.
func FollowsRecordedCuts(s *memory.Settings) bool {
	return s.IsRecorded() || s.Strategy == RecordedCutsName
}

// asSent takes m to the request for an answer, and returns the summary that is new in it, or nil.
// A watched request that was not seen is taken to have held every message.
func asSent(m memory.Memory, answer *conversation.Message) (memory.Memory, *memory.Update) {
	sent, old := answer.Sent, m.Summary
	if sent == nil && m.Sent == nil {
		return shortenedBy(m, answer.Shortening)
	}
	m.State = memory.State{Sent: sent}
	if sent == nil {
		return m, nil
	}
	start := sent.Start()
	m.Bounds = memory.Bounds{SummaryStart: start, PendingStart: start, WindowStart: start}
	if sent.Summary == "" {
		return m, nil
	}
	m.SummaryStart, m.Summary = 0, old
	if sent.SummaryCall == nil {
		m.Summary.Text = sent.Summary
		return m, nil
	}
	call := m.Settings.CountCall(memory.ForSummary, *sent.SummaryCall)
	m.Summary = memory.Update{
		Step: memory.SummaryStep, Text: sent.Summary, Previous: old.Text, From: min(old.To, start), To: start, WrittenAt: len(m.Transcript), Call: call,
	}
	return m, new(m.Summary)
}

// shortenedBy takes in what a log says of a request, which may be nil, and returns the summary that is new in it, or nil.
func shortenedBy(m memory.Memory, s *conversation.Shortening) (memory.Memory, *memory.Update) {
	if s == nil {
		return m, nil
	}
	start, old := m.Transcript.PastResults(min(max(0, s.From), len(m.Transcript))), m.Summary
	m.Bounds = memory.Bounds{SummaryStart: start, PendingStart: start, WindowStart: start, ClearedTo: m.ClearedTo}
	if s.Summary+old.Text != "" {
		m.SummaryStart = 0
	}
	if s.Summary == "" {
		return m, nil
	}
	m.Summary = memory.Update{
		Step: memory.SummaryStep, Text: s.Summary, Previous: old.Text, From: min(old.To, start), To: start, WrittenAt: len(m.Transcript),
	}
	m.Summary.Call = memory.Call{
		Purpose: memory.ForSummary, Model: memory.Imported,
		InputTokens: historyReplacedBy(m, m.Summary).Parts.Total(), OutputTokens: m.SummaryTokens(),
	}
	return m, new(m.Summary)
}

// historyReplacedBy stands for the call that wrote a logged summary. No log has that call,
// but an agent asks for the summary at the end of the history that it is to replace.
func historyReplacedBy(m memory.Memory, s memory.Update) memory.Prompt {
	m.Transcript = m.Transcript[:s.To]
	m.State = memory.State{Bounds: memory.Bounds{PendingStart: s.From, WindowStart: s.From, ClearedTo: m.ClearedTo}, Summary: memory.Update{Text: s.Previous}}
	return m.Preview()
}

// RecordedSummaryCall lays out the call with which a recorded application wrote the summary that is new in a prompt.
func RecordedSummaryCall(p *memory.Prompt) (call memory.Layout, made bool) {
	switch m := &p.Memory; {
	case !FollowsRecordedCuts(m.Settings) || !m.Summary.MadeCall() || m.Summary.WrittenAt != p.Answer():
		return call, false
	case m.Sent == nil:
		return historyReplacedBy(*m, m.Summary).Layout(), true
	default:
		return m.Settings.LayoutOf(*m.Sent.SummaryCall), true
	}
}

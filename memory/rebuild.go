package memory

import (
	"context"

	"memplay/memory/conversation"
)

// Edit is a summary written by hand: a checkpoint that every rebuild passes through.
type Edit struct {
	Text     string `json:"text"`
	Replaces string `json:"replaces"`
	// Turn is the turn after which it was written.
	Turn int `json:"turn"`
	// The edit stands for the messages [From, Covers).
	From   int `json:"from"`
	Covers int `json:"covers"`
}

// Edited returns memory with the edit as its summary, unless a reset has forgotten what it stands for.
// The window cannot reach back into what the edit covers, and whatever lies between the two becomes pending.
func (m Memory) Edited(e Edit) Memory {
	if m.SummaryStart > e.From {
		return m
	}
	m.PendingStart = e.Covers
	if m.WindowStart < m.PendingStart {
		m.WindowStart, m.Left, m.ItemsCut = m.PendingStart, 0, 0
	}
	m.Summary = Update{
		Step: SummaryStep, Previous: e.Replaces, From: m.PendingStart, To: m.PendingStart, Edited: true, WrittenAt: len(m.Transcript),
	}
	m.Summary.Text, m.Summary.Dropped = m.Settings.Shorten(e.Text, m.Settings.SummaryLimit, false)
	return m
}

// WithEditIfDue applies an edit, which may be nil, if it was made after m's last turn and m has a summary.
func (m Memory) WithEditIfDue(e *Edit) Memory {
	if e == nil || e.Turn != m.Transcript.Turns() || !m.Summarizes() {
		return m
	}
	return m.Edited(*e)
}

// awaits reports whether an edit, which may be nil, is still to come and replaces whatever a call would write now.
func (m Memory) awaits(e *Edit) bool {
	return e != nil && m.Transcript.Turns() < e.Turn && m.SummaryStart <= e.From
}

// Rebuild takes m, which is empty or an earlier state of t, through the rest of t and through the latest edit. Messages for which
// the model gives no summary pile up as pending, as they do in a live chat. Reread then gives the other steps their histories.
func (m Memory) Rebuild(ctx context.Context, roles Roles, t conversation.Transcript, edit *Edit) Memory {
	return m.rebuild(ctx, roles, t, edit, func(int) {})
}

// rebuild gives due the start of the window wherever a summary call belongs.
func (m Memory) rebuild(ctx context.Context, roles Roles, t conversation.Transcript, edit *Edit, due func(windowStart int)) Memory {
	m = m.WithTranscript(t[:max(len(m.Transcript), t.ChatStart())]) // no window or summary outlasts its chat
	for {
		m = m.WithEditIfDue(edit)
		mayWrite, allowed := m.Summarizes() && !m.awaits(edit), Roles{}
		if mayWrite {
			allowed = roles
			due(m.WindowStart)
			m, _ = m.Summarize(ctx, roles, m.WindowStart)
		}
		if len(m.Transcript) == len(t) {
			return m
		}
		turn, _ := Turn{Before: m}.play(ctx, allowed, recordedScript{all: t, turn: m.Transcript.Turns() + 1}) // a recording cannot fail
		for i := 0; mayWrite && i < len(turn.Requests); i++ {
			due(turn.Requests[i].WindowStart)
		}
		m = turn.After
	}
}

// SummaryBacklog lists the calls that would clear what is pending in the steps that a replay takes. Each is the index to read up to.
func (m Memory) SummaryBacklog(edit *Edit) (ends []int) {
	if m.PendingCount() == 0 {
		return nil
	}
	reached := m.PendingStart
	Memory{Policy: m.Policy}.rebuild(context.Background(), Roles{}, m.Transcript, edit, func(windowStart int) {
		if reached < windowStart && windowStart < m.WindowStart {
			reached, ends = windowStart, append(ends, windowStart)
		}
	})
	return append(ends, m.WindowStart)
}

// Reread gives each step that keeps a history as much of a known one as the transcript still supports,
// and has it read the rest turn by turn.
func (m Memory) Reread(ctx context.Context, roles Roles, known []*History) Memory {
	earlier := Memory{Histories: known}
	m.Histories = nil
	for _, step := range m.HistorySteps() {
		history := earlier.History(step.Name)
		for history != nil && history.Last.To > len(m.Transcript) {
			history = history.Earlier
		}
		if history != nil && history.Last.To > m.readsFrom(step) {
			m = m.WithHistory(step.Name, history)
		}
		from, _ := m.Unread(step)
		for turn := m.Transcript.TurnOf(from); turn <= m.Transcript.Turns(); turn++ {
			m, _ = m.Write(ctx, roles, step, m.Transcript.End(turn))
		}
	}
	return m
}

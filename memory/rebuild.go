package memory

import "context"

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
	m.Summary = Summary{Previous: e.Replaces, From: m.PendingStart, To: m.PendingStart, Edited: true, WrittenAt: len(m.Transcript)}
	m.Summary.Text, m.Summary.Dropped = m.Settings.capSummary(e.Text, false)
	return m
}

// Rebuild takes m, which is empty or an earlier state of t, through the rest of t and through the latest edit.
// Messages for which the model gives no summary pile up as pending, as they do in a live chat.
func (m Memory) Rebuild(ctx context.Context, t Transcript, edit *Edit, model Summarizer) Memory {
	return m.RebuildEach(ctx, t, edit, model, func(*Summary) {})
}

// RebuildEach is Rebuild, and gives attempted each attempt at a summary.
func (m Memory) RebuildEach(ctx context.Context, t Transcript, edit *Edit, model Summarizer, attempted func(*Summary)) Memory {
	return m.replay(t, edit, func(m Memory, resummarize bool) Memory {
		m, attempt := m.foldPending(ctx, model, resummarize)
		if attempt != nil {
			attempted(attempt)
		}
		return m
	})
}

// Backlog lists the calls that would clear what is pending in the steps that a replay takes.
// Each is the index up to which to Fold.
func (m Memory) Backlog(edit *Edit) []int {
	if m.PendingCount() == 0 {
		return nil
	}
	var stops []int
	reached := m.PendingStart
	Memory{Settings: m.Settings}.replay(m.Transcript, edit, func(then Memory, _ bool) Memory {
		if reached < then.WindowStart && then.WindowStart < m.WindowStart {
			reached = then.WindowStart
			stops = append(stops, reached)
		}
		return then
	})
	return append(stops, m.WindowStart)
}

// replay advances m through t, and calls summarize wherever a summary call belongs.
func (m Memory) replay(t Transcript, edit *Edit, summarize func(m Memory, resummarize bool) Memory) Memory {
	if !m.Strategy().Summarizes {
		edit = nil
	}
	// An edit that is still to come replaces whatever a call would write now.
	summarizeUnlessEdited := func(m Memory, resummarize bool) Memory {
		if edit != nil && m.Transcript.Turns() < edit.Turn && m.SummaryStart <= edit.From {
			return m
		}
		return summarize(m, resummarize)
	}
	m.Transcript = t[:len(m.Transcript)]
	for {
		turn := m.Transcript.Turns()
		if edit != nil && turn == edit.Turn {
			m = m.Edited(*edit)
		}
		m = summarizeUnlessEdited(m, false)
		if turn == t.Turns() {
			return m
		}
		oldStart := m.WindowStart
		switch {
		case m.Strategy().ByRules:
			for _, index := range t.answersIn(turn + 1) {
				m.Transcript = t[:index]
				m = summarizeUnlessEdited(m.checkBeforeRequest())
			}
		case m.Settings.IsRecorded():
			for _, index := range t.answersIn(turn + 1) {
				m, _ = m.asSent(t, index)
			}
		}
		m = m.advance(t.UpTo(turn+1), oldStart)
	}
}

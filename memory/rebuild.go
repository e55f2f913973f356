package memory

import "context"

// Edit is a summary written by hand: a checkpoint that every rebuild passes through.
type Edit struct {
	Text     string `json:"text"`
	Replaces string `json:"replaces"`
	// Turn is the turn after which it was written.
	Turn int `json:"turn"`
	// Covers is the index of the first message that it does not cover.
	Covers int `json:"covers"`
}

// Edited returns memory with the edit as its summary. The window cannot reach back
// into what the edit covers, and whatever lies between the two becomes pending.
func (m Memory) Edited(e Edit) Memory {
	m.PendingStart = max(e.Covers, m.SummaryStart)
	if m.WindowStart < m.PendingStart {
		m.WindowStart, m.Left = m.PendingStart, 0
	}
	m.Summary = Summary{Previous: e.Replaces, From: m.PendingStart, To: m.PendingStart, Edited: true}
	m.Summary.Text, m.Summary.Dropped = m.Settings.capSummary(e.Text, false)
	return m
}

// Rebuild derives the memory of t from turn 1, through the latest edit if there is one.
// Messages for which the model gives no summary pile up as pending, as they do in a live chat.
func Rebuild(ctx context.Context, s Settings, t Transcript, edit *Edit, model Summarizer) Memory {
	return New(s).replay(t, edit, func(m Memory) Memory {
		m, _ = m.Fold(ctx, model, m.WindowStart)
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
	Memory{Settings: m.Settings}.replay(m.Transcript, edit, func(then Memory) Memory {
		if then.WindowStart > reached {
			reached = then.WindowStart
			stops = append(stops, reached)
		}
		return then
	})
	return stops
}

// replay advances empty memory through t, and calls settle wherever a summary call belongs.
func (m Memory) replay(t Transcript, edit *Edit, settle func(Memory) Memory) Memory {
	if !m.Strategy().Summarizes {
		edit = nil
	}
	for turn := 0; turn <= t.Turns(); turn++ {
		if turn > 0 {
			m = m.advance(t[:2*turn])
		}
		if edit != nil && turn == edit.Turn {
			m = m.Edited(*edit)
		}
		// The edit replaces whatever earlier calls would have written.
		if edit == nil || turn >= edit.Turn {
			m = settle(m)
		}
	}
	return m
}

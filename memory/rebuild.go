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
		m.WindowStart, m.Left = m.PendingStart, 0
	}
	m.Summary = Summary{Previous: e.Replaces, From: m.PendingStart, To: m.PendingStart, Edited: true}
	m.Summary.Text, m.Summary.Dropped = m.Settings.capSummary(e.Text, false)
	return m
}

// Rebuild takes m, which is empty or an earlier state of t, through the rest of t and through the latest edit.
// Messages for which the model gives no summary pile up as pending, as they do in a live chat.
func (m Memory) Rebuild(ctx context.Context, t Transcript, edit *Edit, model Summarizer) Memory {
	return m.replay(t, edit, func(m Memory) Memory {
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
		if reached < then.WindowStart && then.WindowStart < m.WindowStart {
			reached = then.WindowStart
			stops = append(stops, reached)
		}
		return then
	})
	return append(stops, m.WindowStart)
}

// replay advances m through t, and calls summarize wherever a summary call belongs.
func (m Memory) replay(t Transcript, edit *Edit, summarize func(Memory) Memory) Memory {
	if !m.Strategy().Summarizes {
		edit = nil
	}
	m.Transcript = t[:len(m.Transcript)]
	for {
		turn := m.Transcript.Turns()
		if edit != nil && turn == edit.Turn {
			m = m.Edited(*edit)
		}
		// An edit that is still to come replaces whatever a call would write now.
		if edit == nil || turn >= edit.Turn || m.SummaryStart > edit.From {
			m = summarize(m)
		}
		if turn == t.Turns() {
			return m
		}
		m = m.advance(t.UpTo(m.Transcript.Turns() + 1))
	}
}

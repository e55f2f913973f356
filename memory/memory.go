package memory

import (
	"slices"

	"memplay/memory/conversation"
)

// Bounds divides a transcript into four ranges, oldest first:
// forgotten, summarised, pending, and the window.
type Bounds struct {
	SummaryStart int `json:"summary_start"`
	PendingStart int `json:"pending_start"`
	WindowStart  int `json:"window_start"`
	// Left is how many messages the last turn pushed out of the window.
	Left int `json:"left"`
	// ItemsCut is how many items of the window's first message are outside the window: its text, and then some of its calls.
	ItemsCut int `json:"items_cut,omitempty"`
	// ClearedTo is the index before which results stay cleared, if they are cleared in batches.
	ClearedTo int `json:"cleared_to,omitempty"`
}

// State is what a policy has derived from a transcript, as a request finds it.
type State struct {
	Bounds
	Summary Update
	// Sent is the latest prompt of a watched application or a command, which then stands for the plan. It is nil otherwise.
	Sent *conversation.SentPrompt
}

// Memory is a conversation at one moment. It is a value: methods return a new one.
type Memory struct {
	Policy
	Transcript conversation.Transcript
	State
	// Histories has one for each step that has written something besides the summary. It is never written to.
	Histories []*History
	// Prepared is nil unless the strategy is a command.
	Prepared Prepared
}

// Place is where a message stands in memory.
type Place string

// A Pending message has left the window but is not yet in the summary, so it is still sent whole.
const (
	InWindow   Place = "window"
	Pending    Place = "pending"
	Summarized Place = "summary"
	Forgotten  Place = "forgotten"
)

// IsSent reports whether a message in that place is sent word for word.
func (p Place) IsSent() bool { return p == InWindow || p == Pending }

// PendingCount is the number of messages that await a summary call.
func (b Bounds) PendingCount() int { return b.WindowStart - b.PendingStart }

// SummarizedCount is the number of messages that the summary covers.
func (b Bounds) SummarizedCount() int { return b.PendingStart - b.SummaryStart }

// Window returns the messages of the recent window.
func (m Memory) Window() []*conversation.Message { return m.Transcript[m.WindowStart:] }

// WindowTurns counts the whole turns in the window.
func (m Memory) WindowTurns() int { return m.Transcript.TurnsFrom(m.WindowStart) }

// WindowTokens is the size of the window by the counting rule.
func (m Memory) WindowTokens() int { return m.SizeFrom(m.WindowStart) }

// SummaryTokens is the size of the summary's text.
func (m Memory) SummaryTokens() int { return m.Settings.Encoding.CountLines(m.Summary.Text) }

// Place says where the message with an index stands in the next prompt.
func (m Memory) Place(index int) Place { return m.planned(nil, nil, nil).Plan.Place(index) }

// TurnsSinceReset counts those that memory has had since it was last emptied, by a reset or by the start of a chat.
func (m Memory) TurnsSinceReset() int {
	turns := m.Transcript.Turns() - m.Transcript.TurnsBefore(m.Transcript.ChatStart())
	if m.Settings.ResetEvery == 0 {
		return turns
	}
	return turns % m.Settings.ResetEvery
}

// LastReset is the index of the first message after the last reset.
func (m Memory) LastReset() int { return m.Transcript.StartOfLast(m.TurnsSinceReset()) }

// JustReset reports whether the last turn emptied memory.
func (m Memory) JustReset() bool {
	return m.Transcript.InEmptyChat() || m.Settings.ResetEvery > 0 && m.TurnsSinceReset() == 0
}

// WithTranscript takes one that differs from m's only in what has happened since the last turn.
func (m Memory) WithTranscript(t conversation.Transcript) Memory {
	m.Transcript = t
	if t.InEmptyChat() {
		return m.emptied()
	}
	return m
}

// emptied keeps only the histories that last.
func (m Memory) emptied() Memory {
	end := len(m.Transcript)
	m.State = State{Bounds: Bounds{SummaryStart: end, PendingStart: end, WindowStart: end}}
	m.Histories = slices.DeleteFunc(slices.Clone(m.Histories), func(h *History) bool {
		step := m.Step(h.Last.Step)
		return step == nil || !step.Writes.Lasts
	})
	return m
}

// readsFrom is the index of the first message that a step's history may be about.
func (m Memory) readsFrom(step *Step) int {
	if step.Writes.Lasts {
		return 0
	}
	return m.LastReset()
}

// CutAt starts the window at a message, less so many of its items. It never moves the start back.
func (m Memory) CutAt(start, itemsCut int) Memory {
	if start > m.WindowStart || start == m.WindowStart && itemsCut > m.ItemsCut {
		m.WindowStart, m.ItemsCut = start, itemsCut
	}
	if !m.Summarizes() {
		m.SummaryStart, m.PendingStart = m.WindowStart, m.WindowStart
	}
	return m
}

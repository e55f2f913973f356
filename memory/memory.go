package memory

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
}

// State is what a strategy has derived from a transcript.
type State struct {
	Bounds
	Summary Summary     `json:"summary,omitzero"`
	sent    *SentPrompt // under AsRecorded
}

// Memory is a conversation at one moment. It is a value: methods return a new one.
type Memory struct {
	Settings   *Settings // resolved, shared and never written to
	Transcript Transcript
	State
	Notes *Notes
}

// New returns the memory of an empty conversation. The settings must be valid.
func New(s Settings) Memory { return Memory{Settings: s.resolved()} }

// Place is where a message stands in memory.
type Place string

// A Pending message has left the window but is not yet in the summary, so it is still sent whole.
const (
	InWindow   Place = "window"
	Pending    Place = "pending"
	Summarized Place = "summary"
	Forgotten  Place = "forgotten"
)

// Place locates the message with the given index.
func (b Bounds) Place(index int) Place {
	switch {
	case index >= b.WindowStart:
		return InWindow
	case index >= b.PendingStart:
		return Pending
	case index >= b.SummaryStart:
		return Summarized
	}
	return Forgotten
}

// PendingCount is the number of messages that await a summary call.
func (b Bounds) PendingCount() int { return b.WindowStart - b.PendingStart }

// SummarizedCount is the number of messages that the summary covers.
func (b Bounds) SummarizedCount() int { return b.PendingStart - b.SummaryStart }

// Window returns the messages of the recent window.
func (m Memory) Window() []*Message { return m.Transcript[m.WindowStart:] }

// WindowTurns counts the whole turns in the window.
func (m Memory) WindowTurns() int { return m.Transcript.TurnsFrom(m.WindowStart) }

// WindowTokens is the size of the window by the counting rule.
func (m Memory) WindowTokens() int { return m.SizeFrom(m.WindowStart) }

// SummaryTokens is the size of the summary's text.
func (m Memory) SummaryTokens() int { return m.Settings.Encoding.CountLines(m.Summary.Text) }

// advance takes in t, which ends with the turn after those that m has whole. That turn began with the window at oldStart.
// It calls no model: under a summarising strategy, what leaves the window becomes pending.
func (m Memory) advance(t Transcript, oldStart int) Memory {
	m.Transcript = t
	switch strategy := m.Strategy(); {
	case strategy == &recorded:
	case m.justReset():
		m.State = State{Bounds: Bounds{SummaryStart: len(t), PendingStart: len(t), WindowStart: len(t)}}
		m.Notes = nil
	case strategy.ByRules:
		m = m.checkAfterTurn()
	default:
		m = m.cutAt(strategy.windowStart(m), 0)
	}
	m.Left = m.WindowStart - oldStart
	return m
}

func (m Memory) turnsSinceReset() int {
	if m.Settings.ResetEvery == 0 {
		return m.Transcript.Turns()
	}
	return m.Transcript.Turns() % m.Settings.ResetEvery
}

// lastReset is the index of the first message after the last reset.
func (m Memory) lastReset() int { return m.Transcript.startOfLast(m.turnsSinceReset()) }

func (m Memory) justReset() bool { return m.Settings.ResetEvery > 0 && m.turnsSinceReset() == 0 }

// cutAt starts the window at a message, less so many of its items. It never moves the start back.
func (m Memory) cutAt(start, itemsCut int) Memory {
	if start > m.WindowStart || start == m.WindowStart && itemsCut > m.ItemsCut {
		m.WindowStart, m.ItemsCut = start, itemsCut
	}
	if !m.Strategy().Summarizes {
		m.SummaryStart, m.PendingStart = m.WindowStart, m.WindowStart
	}
	return m
}

package memory

import "slices"

// Strategy is a rule for what stays in the prompt word for word, and for what becomes of the rest.
type Strategy struct {
	Name, Label, Explanation string
	// Settings names the fields that shape it, the most important first.
	Settings []string
	// Summarizes is true if messages that leave the window go into the summary.
	Summarizes bool
	// Recalls and TakesNotes turn those layers on. With Recalls, the token limit is the recall budget.
	Recalls, TakesNotes bool
	// Niche keeps it out of a sweep that does not name it.
	Niche bool
	// ByRules is true if the settings' Rules move the window, perhaps before each request. The prompt is then sent
	// as libraries send it: the summary is a user's message, and the window may open with any message.
	ByRules bool
	// inline is true if the reply brings the summary with it.
	inline bool

	// windowStart is given memory that has just gained a turn. It never moves the start back. It is nil if ByRules is set.
	windowStart func(Memory) int
	// reason says why the last turn left the window as it is, in a clause that ", so …" completes.
	reason func(Memory) string
}

// Strategies is the table that menus, flags and validation read.
var Strategies = []*Strategy{
	&none, &buffer, &window, &token, &summaryOnly, &summaryBuffer, &inlineSummary, &vector, &entity, &trim, &trimSummary,
}

// StrategyNamed looks a strategy up, and returns nil if there is none.
func StrategyNamed(name string) *Strategy {
	if name == AsRecorded {
		return &recorded
	}
	if i := slices.IndexFunc(Strategies, func(s *Strategy) bool { return s.Name == name }); i >= 0 {
		return Strategies[i]
	}
	return nil
}

// Strategy returns the strategy that the settings name.
func (m Memory) Strategy() *Strategy { return StrategyNamed(m.Settings.Strategy) }

// Knob is the name of the strategy's most important setting, or empty if it has none.
func (s *Strategy) Knob() string {
	if len(s.Settings) == 0 {
		return ""
	}
	return s.Settings[0]
}

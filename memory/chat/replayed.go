package chat

import (
	"memplay/memory"
)

// ReplayedTurns counts the imported turns that open a log or a conversation with tools, and is 0 in any other.
// No model was ever sent our prompts for them, so pages show those that the present settings give.
// The same goes for every turn of a watched chat, once it has another strategy than what was recorded.
func (c *Chat) ReplayedTurns() (turns int) {
	if c.Watched() && !c.Settings.IsRecorded() {
		return len(c.History)
	}
	if !c.Memory.Transcript.UsesTools() && !c.IsRecording() {
		return 0
	}
	// An inline summary's call has the summariser's name, so it is the last imported turn that counts.
	for i, t := range c.History {
		if t.Request(1).Call.Model == memory.Imported {
			turns = i + 1
		}
	}
	return turns
}

// SettingsInUse are the chat's own if its turns were made here. They are nil for a conversation that came from elsewhere.
func (c *Chat) SettingsInUse() *memory.Settings {
	if c.Watched() || len(c.History) == 0 || c.History[0].Request(1).Call.Model == memory.Imported {
		return nil
	}
	return &c.Settings
}

// ShowsReplayed reports whether a turn is one of ReplayedTurns.
func (c *Chat) ShowsReplayed(turn int) bool { return turn >= 1 && turn <= c.ReplayedTurns() }

// WithReplayed returns a copy of the chat, for showing only, whose first turns are the given ones.
func (c *Chat) WithReplayed(turns []memory.Turn) *Chat {
	shown, source := c.clone(), memory.Imported
	if c.Watched() {
		source = memory.Watched
	}
	for i, t := range turns {
		shown.History[i] = new(asRecordedIn(source, t))
	}
	shown.before = make([]Totals, len(shown.History))
	for i := 1; i < len(shown.History); i++ {
		shown.before[i] = shown.before[i-1].with(shown.History[i-1])
	}
	return shown
}

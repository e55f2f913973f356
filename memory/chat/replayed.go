package chat

import (
	"memplay/memory"
)

// ImportedToolTurns counts the imported turns that open a conversation with tools, and is 0 in any other.
// No model was ever sent our prompts for them, so pages show those that the present settings give.
// The same goes for every turn of a watched chat, once it has another strategy than what was recorded.
func (c *Chat) ImportedToolTurns() (turns int) {
	if c.Watched() && !c.Settings.IsRecorded() {
		return len(c.History)
	}
	if !c.Memory.Transcript.UsesTools() {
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

// ShowsReplayed reports whether a turn is one of ImportedToolTurns.
func (c *Chat) ShowsReplayed(turn int) bool { return turn >= 1 && turn <= c.ImportedToolTurns() }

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

package memory

// Effect is a set of things that a setting can change.
type Effect uint

// A change of any but the last two rebuilds memory.
const (
	OnWindow Effect = 1 << iota
	OnSummary
	OnRecall
	// OnNotes is about how notes are written. Whether they are taken is OnLayers.
	OnNotes
	OnLayers
	OnClearing
	OnReply
	OnPrice

	onMemory = OnWindow | OnSummary | OnRecall | OnNotes | OnLayers | OnClearing
)

// sameIn reports whether two resolved settings agree in every field that has any of the effects.
func (s *Settings) sameIn(effects Effect, other *Settings) bool {
	for i := range Fields {
		if f := &Fields[i]; f.Affects&effects != 0 && !f.equal(s, other) {
			return false
		}
	}
	// The instructions otherwise shape only the reply.
	return effects&OnWindow == 0 || !s.LimitInstructions || s.Instructions == other.Instructions
}

// SameMemory reports whether s and other differ only in how replies are made and priced.
func (s Settings) SameMemory(other Settings) bool {
	return s.resolved().sameIn(onMemory, other.resolved())
}

// SameSummary reports whether s and other give the same window and summary, whatever their layers.
func (s Settings) SameSummary(other Settings) bool {
	return s.resolved().sameIn(OnWindow|OnSummary, other.resolved())
}

// SameNotes reports whether m and other take their notes in the same way.
func (m Memory) SameNotes(other Memory) bool {
	return m.TakesNotes() == other.TakesNotes() && m.Settings.sameIn(OnNotes, other.Settings)
}

// ShapesPolicy reports whether the setting bears on what memory keeps. The way of counting and the models do not.
func (f Field) ShapesPolicy() bool {
	return f.Affects&onMemory != 0 && f.Control != ModelSpec && f.Name != "encoding" && f.Name != "counting"
}

package memory

// Clearing replaces old tool results with something shorter. It goes with any strategy, and acts on the window that the strategy leaves.
type Clearing struct {
	Clear ClearTo `json:"clear"`
	// ClearTrigger is the size, before any clearing, that the window must be over.
	ClearTrigger int `json:"clear_trigger"`
	// ClearKeep is how many of the newest results, or turns, are spared.
	ClearKeep int     `json:"clear_keep"`
	ClearBy   ClearBy `json:"clear_by"`
	// ClearOver spares results of up to so many characters. With 0, even an empty result is cleared.
	ClearOver int `json:"clear_over"`
}

// ClearTo is what takes the place of a result.
type ClearTo string

// A preview takes the place only of a result that is longer than it.
const (
	ClearOff           ClearTo = "off"
	ClearToPlaceholder ClearTo = "placeholder"
	ClearToPreview     ClearTo = "preview"
)

// ClearBy is the unit of ClearKeep.
type ClearBy string

// The turn in progress counts as one of the turns.
const (
	ClearByResults ClearBy = "results"
	ClearByTurns   ClearBy = "turns"
)

// Clears reports whether clearing is on.
func (c Clearing) Clears() bool { return c.Clear == ClearToPlaceholder || c.Clear == ClearToPreview }

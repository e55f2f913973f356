package memory

import (
	"slices"
	"strings"
)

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
	// ClearBatch is the tokens that must go at once before more is cleared, or 0.
	ClearBatch int       `json:"clear_batch"`
	ClearWhen  ClearWhen `json:"clear_when"`
	// ClearSpare names the tools whose results are never cleared or capped, with commas between them.
	ClearSpare string `json:"clear_spare"`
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

// ClearWhen says at which requests more may be cleared.
type ClearWhen string

// A request is cold if the provider's cache has expired since the one before.
const (
	ClearAlways ClearWhen = "always"
	ClearCold   ClearWhen = "cold"
)

// ClearsInBatches reports whether clearing waits for a good moment, and so must remember how far it has come.
func (c Clearing) ClearsInBatches() bool {
	return c.Clears() && (c.ClearBatch > 0 || c.ClearWhen == ClearCold)
}

// SparedTools lists the names in ClearSpare, in lower case.
func (c Clearing) SparedTools() []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(c.ClearSpare), ",", " "))
}

// Spares reports whether a tool is one of those.
func (c Clearing) Spares(tool string) bool {
	return slices.Contains(c.SparedTools(), strings.ToLower(tool))
}

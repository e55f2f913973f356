package memory

import (
	"cmp"
	"sort"
	"strconv"
	"unicode/utf8"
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

var defaultClearing = Clearing{Clear: ClearOff, ClearKeep: 3, ClearBy: ClearByResults}

var clearingFields = []Field{
	oneOf(describe("clear", "Clear old results", OnClearing, "What takes the place of old tool results"),
		func(s *Settings) *ClearTo { return &s.Clear },
		Choice{Value: string(ClearOff), Label: "Off"},
		Choice{Value: string(ClearToPlaceholder), Label: "To a placeholder"},
		Choice{Value: string(ClearToPreview), Label: "To a preview"}),
	describe("clear_trigger", "Clear above", OnClearing, "The tokens that the window must be over before any result is cleared").
		whole(0, 10_000_000, func(s *Settings) *int { return &s.ClearTrigger }),
	describe("clear_keep", "Spare the last", OnClearing, "How many of the newest results, or turns, are never cleared").
		whole(0, 100_000, func(s *Settings) *int { return &s.ClearKeep }),
	oneOf(describe("clear_by", "Spare by", OnClearing, "Whether that number counts results or turns"),
		func(s *Settings) *ClearBy { return &s.ClearBy },
		Choice{Value: string(ClearByResults), Label: "Results"}, Choice{Value: string(ClearByTurns), Label: "Turns"}),
	describe("clear_over", "Only if longer than", OnClearing, "The characters that a result must be over to be cleared; 0 is any").
		whole(0, MaxText, func(s *Settings) *int { return &s.ClearOver }),
}

// The prompts of stored turns are rebuilt with these texts. Each is as long as that of the library whose preset uses it.
const (
	placeholder       = "[removed]"
	previewCharacters = 200
)

func preview(result *Message, characters int) string {
	start := []rune(result.Content[:min(len(result.Content), previewCharacters*utf8.UTFMax)])
	return "[Shortened: this result of " + cmp.Or(result.ToolName, "a tool") + " held " + strconv.Itoa(characters) + " characters.]\n" +
		string(start[:min(len(start), previewCharacters)]) + "..."
}

// Clears reports whether clearing is on.
func (c Clearing) Clears() bool { return c.Clear == ClearToPlaceholder || c.Clear == ClearToPreview }

// standIn returns what takes the place of a result once it is old, or nil if it is spared.
func (c Clearing) standIn(result *Message) *Message {
	characters, text := utf8.RuneCountInString(result.Content), placeholder
	if !c.Clears() || c.ClearOver > 0 && characters <= c.ClearOver {
		return nil
	}
	if c.Clear == ClearToPreview {
		text = preview(result, characters)
		if utf8.RuneCountInString(text) >= characters {
			return nil
		}
	}
	return NewResultMessage(result.CallID, result.ToolName, text)
}

// oldResultsEnd is the index before which the prompt's results are old enough to be cleared.
func (p Prompt) oldResultsEnd() int {
	m, s, t := p.Memory, p.Memory.Settings, p.Memory.Transcript
	if !s.Clears() || !t.UsesTools() {
		return 0
	}
	size := m.SizeFrom(m.PendingStart)
	if p.inputIsApart() {
		size += s.Size(p.Input)
	}
	if m.PendingStart == 0 && t.opensWithoutInput() {
		size -= s.Size(t[0])
	}
	switch {
	case size <= s.ClearTrigger:
		return 0
	case s.ClearKeep == 0:
		return len(t)
	case s.ClearBy == ClearByTurns:
		return t.startOfLast(s.ClearKeep - 1) // the turn in progress is spared too, and is not among t's turns
	}
	old := t.resultsBefore(len(t)) - s.ClearKeep
	return sort.Search(len(t), func(end int) bool { return t.resultsBefore(end) >= old })
}

// Cleared lists the indexes of the results that the prompt holds as a placeholder or a preview.
func (p Prompt) Cleared() (indexes []int) {
	for i := p.Memory.PendingStart; i < p.clearBefore; i++ {
		if p.IsCleared(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// ClearedEnd is the index before which results are old enough to be cleared.
func (p Prompt) ClearedEnd() int { return p.clearBefore }

// IsCleared reports whether Cleared has the index.
func (p Prompt) IsCleared(index int) bool {
	sent := p.AsSent(index)
	return sent != nil && sent.Role == Tool && sent != p.Memory.Transcript[index]
}

// NewlyCleared counts the results that p clears and that the prompt before it did not.
func (p Prompt) NewlyCleared(before Prompt) (n int) {
	for i := max(p.Memory.PendingStart, before.clearBefore); i < p.clearBefore; i++ {
		if p.IsCleared(i) {
			n++
		}
	}
	return n
}

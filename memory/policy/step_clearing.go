package policy

import (
	"cmp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// clearing replaces old tool results with something shorter. It acts on the window that the strategy leaves.
var clearing = Step{
	Step:   memory.Step{Name: "clearing", Shape: clearOldResults},
	Switch: Clear,
	Options: []*Field{
		clearTrigger,
		ClearKeep,
		oneOf(Field{
			Name: "clear_by", Label: "Spare by", Help: "Whether that number counts results or turns", Group: ToolsGroup, Affects: OnResults,
			Choices: []Choice{{Value: string(memory.ClearByResults), Label: "Results"}, {Value: string(memory.ClearByTurns), Label: "Turns"}},
		}, func(s *memory.Settings) *memory.ClearBy { return &s.ClearBy }),
		ClearOver,
		ClearBatch,
		ClearWhen,
		ClearSpare,
	},
	Words: func(s *memory.Settings) []string {
		return []string{
			"clears all but the last " + prose.Count(s.ClearKeep, strings.TrimSuffix(string(s.ClearBy), "s")),
			onlyIf(s.Clear == memory.ClearToPreview, toPreview),
			onlyIf(s.ClearTrigger > 0, clearTrigger.words(s)),
			onlyIf(s.ClearOver > 0, ClearOver.words(s)),
			batchWords(s),
			sparedWords(s),
		}
	},
	Remarks: func(t memory.Turn, r memory.Request) []string { return []string{clearingRemark(t.RequestPrompt(r))} },
}

const toPreview = "to a preview"

var defaultClearing = memory.Clearing{Clear: memory.ClearOff, ClearKeep: 3, ClearBy: memory.ClearByResults, ClearWhen: memory.ClearAlways}

// Clear turns clearing on. So does a value for any other of its settings.
var Clear = oneOf(Field{
	Name: "clear", Label: "Clear old results", Help: "What takes the place of old tool results", Group: ToolsGroup, Affects: OnResults,
	Choices: []Choice{
		{Value: string(memory.ClearOff), Label: "Off"},
		{Value: string(memory.ClearToPlaceholder), Label: "To a placeholder"},
		{Value: string(memory.ClearToPreview), Label: "To a preview"},
	},
	Plural: "clears", impliedValue: string(memory.ClearToPlaceholder),
}, func(s *memory.Settings) *memory.ClearTo { return &s.Clear })

var clearTrigger = whole(Field{
	Name: "clear_trigger", Label: "Clear above", Help: "The tokens that the window must be over before any result is cleared",
	Max: 10_000_000, Unit: Tokens, Group: ToolsGroup, Affects: OnResults, Plural: "clear_triggers", inLabel: "clear above ",
}, func(s *memory.Settings) *int { return &s.ClearTrigger })

// ClearKeep is how many of the newest results, or turns, are never cleared.
var ClearKeep = whole(Field{
	Name: "clear_keep", Label: "Spare the last", Help: "How many of the newest results, or turns, are never cleared",
	Default: "3", Max: 100_000, Unit: Turns, Group: ToolsGroup, Affects: OnResults, Plural: "clear_keeps", libraryOffers: whenever,
}, func(s *memory.Settings) *int { return &s.ClearKeep })

// ClearOver spares short results.
var ClearOver = whole(Field{
	Name: "clear_over", Label: "Only if longer than", Help: "The characters that a result must be over to be cleared; 0 is any",
	Max: memory.MaxText, Unit: Characters, Group: ToolsGroup, Affects: OnResults, Plural: "clear_overs", inLabel: "only if longer than ",
	libraryOffers: func(row *memory.Settings) bool { return row.ClearOver > 0 },
}, func(s *memory.Settings) *int { return &s.ClearOver })

// ClearSpare serves the cap too, so giving it turns neither on.
var ClearSpare = text(Field{
	Name: "clear_spare", Label: "Spare these tools", Help: "The tools whose results are never cleared or capped, with commas between them",
	Control: Text, IsShort: true, Group: ToolsGroup, Affects: OnResults, impliesNoSwitch: true, libraryOffers: isAnthropics,
}, func(s *memory.Settings) *string { return &s.ClearSpare })

func sparedWords(s *memory.Settings) string {
	return onlyIf(len(s.SparedTools()) > 0, "spares "+prose.Excerpt(s.ClearSpare, 40))
}

// The prompts of stored turns are rebuilt with these texts. Each is as long as that of the library whose preset uses it.
const (
	Placeholder       = "[removed]"
	previewCharacters = 200
)

func preview(result *conversation.Message, characters int) string {
	start := []rune(result.Content[:min(len(result.Content), previewCharacters*utf8.UTFMax)])
	return "[Shortened: this result of " + cmp.Or(result.ToolName, "a tool") + " held " + strconv.Itoa(characters) + " characters.]\n" +
		string(start[:min(len(start), previewCharacters)]) + "..."
}

func clearOldResults(p memory.Prompt) memory.Plan {
	end := p.Memory.ClearedTo
	if !p.Memory.Settings.ClearsInBatches() {
		end = oldResultsEnd(p)
	}
	if end == 0 {
		return p.Plan
	}
	return p.Plan.Rewriting(0, end, clearingRule(p.Memory.Settings.Clearing))
}

func clearingRule(c memory.Clearing) *conversation.Rewrite {
	standIn := func(result *conversation.Message) (text string, applies bool) {
		characters := utf8.RuneCountInString(result.Content)
		switch {
		case c.ClearOver > 0 && characters <= c.ClearOver, c.Spares(result.ToolName):
			return "", false
		case c.Clear == memory.ClearToPreview:
			text = preview(result, characters)
			return text, utf8.RuneCountInString(text) < characters
		}
		return Placeholder, true
	}
	return &conversation.Rewrite{Key: string(c.Clear) + strconv.Itoa(c.ClearOver) + " " + c.ClearSpare, Apply: standIn, Clears: true}
}

// oldResultsEnd is the index before which the prompt's results are old enough to be cleared.
func oldResultsEnd(p memory.Prompt) int {
	m, s, t := p.Memory, p.Memory.Settings, p.Memory.Transcript
	if !t.UsesTools() {
		return 0
	}
	size := m.SizeFrom(m.PendingStart)
	if p.InputIsApart() {
		size += s.Size(p.Input)
	}
	if m.PendingStart == 0 && t.OpensWithoutInput() {
		size -= s.Size(t[0])
	}
	switch {
	case size <= s.ClearTrigger:
		return 0
	case s.ClearKeep == 0:
		return len(t)
	case s.ClearBy == memory.ClearByTurns:
		return t.StartOfLast(s.ClearKeep - 1) // the turn in progress is spared too, and is not among t's turns
	}
	old := t.ResultsBefore(len(t)) - s.ClearKeep
	return sort.Search(len(t), func(end int) bool { return t.ResultsBefore(end) >= old })
}

// clearingRemark is about the results at the end of the prompt, which no earlier request has carried.
func clearingRemark(p memory.Prompt) string {
	t, unseen := p.Memory.Transcript, 0
	for i := len(t) - 1; i > p.InputAt() && t[i].Role == conversation.Tool; i-- {
		if p.IsCleared(i) {
			unseen++
		}
	}
	if unseen == 0 {
		return ""
	}
	return "The model never saw " + prose.Count(unseen, "tool result") + " whole, because clearing did not spare all that had just arrived."
}

package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Control is the kind of value that a setting takes.
type Control int

// A ModelSpec is one of the models that the server offers, which the core cannot check.
const (
	Whole Control = iota
	Decimal
	Switch
	OneOf
	Text
	ModelSpec
)

// Choice is one value of a OneOf setting.
type Choice struct{ Value, Label string }

// Unit is what a number counts. It is empty for a setting that is no number.
type Unit string

// The units of the settings.
const (
	Tokens     Unit = "tokens"
	Turns      Unit = "turns"
	Messages   Unit = "messages"
	Percent    Unit = "percent"
	Characters Unit = "characters"
)

// Group heads some settings on a page and in the help.
type Group string

// A step's setting that names no group gets one with the label of its layer.
const (
	InToolbar    Group = "Main"
	RulesGroup   Group = "Rules"
	PromptGroup  Group = "Prompt"
	WindowGroup  Group = "Window"
	RecallGroup  Group = "Recall"
	SummaryGroup Group = "Summary and notes"
	RepliesGroup Group = "Replies"
	CachingGroup Group = "Prompt caching"
	ToolsGroup   Group = "Tool calls"
)

// Field describes one setting, for flags, forms, labels, sweeps and validation alike. Its name is the JSON key, and the flag with - for _.
type Field struct {
	Name, Label, Help string
	Control           Control
	// Default is as Set takes it. If it is empty, it is the first choice, 0 or false.
	Default  string
	Min, Max int
	Choices  []Choice
	Optional bool // it may be empty
	IsShort  bool // a text that fits on one line
	// WhenEmpty says what an optional setting means when it is empty. Without it, the value is left to the provider.
	WhenEmpty string
	Unit      Unit
	Group     Group
	// Affects decides what must be worked out again when the setting changes. A layer's setting need not say.
	Affects Effect
	// Applies, unless it is nil, must hold for the setting to have an effect, even while its step is in use.
	Applies func(*memory.Settings) bool
	// StaysOpen lets a page take a value for it while its step is not in use.
	StaysOpen bool

	// Plural names the flag and the query parameter for a list of its values, if it has them.
	Plural string
	// Try has the values that a sweep tries unasked, and TryWithTools those for a conversation that calls tools.
	// TryWithChats are those for a person's chats.
	Try, TryWithTools, TryWithChats []string

	// inLabel stands before its number in a label, and emptyInLabel in place of none.
	inLabel, emptyInLabel string
	// impliedValue is what a switch is set to if it is off, and one of its step's options is given.
	impliedValue string
	// impliesNoSwitch keeps an option from doing that.
	impliesNoSwitch bool
	// libraryOffers reports whether the library behind a preset, whose settings it gets, lets its user choose this one. It may be nil.
	libraryOffers func(preset *memory.Settings) bool

	equal func(a, b *memory.Settings) bool
	get   func(*memory.Settings) string
	set   func(*memory.Settings, string) error
}

func whenever(*memory.Settings) bool { return true }

// Get returns the setting as text that Set accepts.
func (f *Field) Get(s memory.Settings) string { return f.get(&s) }

// Describe returns the setting as a page words it.
func (f *Field) Describe(s memory.Settings) string {
	text := f.Get(s)
	for _, c := range append(slices.Clip(f.Choices), Choice{Value: "true", Label: "on"}, Choice{Value: "false", Label: "off"}) {
		if c.Value == text {
			return c.Label
		}
	}
	return text
}

// Set parses and checks text, and stores it in s.
func (f *Field) Set(s *memory.Settings, text string) error {
	if err := f.set(s, text); err != nil {
		return fmt.Errorf("%s %w", f.Name, err)
	}
	return nil
}

// ChoiceList names the values of a OneOf setting, separated by commas.
func (f *Field) ChoiceList() string {
	var values []string
	for _, c := range f.Choices {
		if c.Value != "" {
			values = append(values, c.Value)
		}
	}
	return strings.Join(values, ", ")
}

// Number returns the value of a whole number, or 0 if it is empty.
func (f *Field) Number(s *memory.Settings) int {
	n, _ := strconv.Atoi(f.get(s)) // only the empty text fails
	return n
}

// Flag is the name of its flag, without the dashes before it.
func (f *Field) Flag() string { return strings.ReplaceAll(f.Name, "_", "-") }

// CountsThings reports whether it counts turns or messages, of which there are far fewer than tokens.
func (f *Field) CountsThings() bool { return f.Unit == Turns || f.Unit == Messages }

func (f *Field) isOn(s *memory.Settings) bool { return f.get(s) != f.offValue() }

func (f *Field) turnOff(s *memory.Settings) { _ = f.set(s, f.offValue()) } // every switch takes that

func (f *Field) offValue() string {
	switch f.Control {
	case Switch:
		return "false"
	case OneOf:
		return f.Choices[0].Value
	}
	return "0"
}

// words names a number in a label, as in "k = 3" or "no trigger".
func (f *Field) words(s *memory.Settings) string {
	if f.get(s) == "" {
		return f.emptyInLabel
	}
	if f.Unit == Characters {
		return f.inLabel + prose.Count(f.Number(s), "character")
	}
	return f.inLabel + prose.Number(f.Number(s))
}

// onlyWhen returns the setting for a step in which it has an effect only if something holds.
func (f Field) onlyWhen(applies func(*memory.Settings) bool) *Field {
	f.Applies = applies
	return &f
}

package memory

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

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

// Field describes one setting, for flags, forms and validation alike.
type Field struct {
	Name, Label, Help string
	Control           Control
	Min, Max          int
	Choices           []Choice
	Optional          bool // it may be empty
	// WhenEmpty says what an optional setting means when it is empty. Without it, the value is left to the provider.
	WhenEmpty string
	// Affects decides what must be worked out again when the setting changes.
	Affects Effect

	equal  func(a, b *Settings) bool
	copy   func(to, from *Settings)
	number func(*Settings) int // nil unless the setting is a whole number that is always set
	get    func(*Settings) string
	set    func(*Settings, string) error
}

// Get returns the setting as text that Set accepts.
func (f Field) Get(s Settings) string { return f.get(&s) }

// Describe returns the setting as a page words it.
func (f Field) Describe(s Settings) string {
	text := f.Get(s)
	for _, c := range append(slices.Clip(f.Choices), Choice{Value: "true", Label: "on"}, Choice{Value: "false", Label: "off"}) {
		if c.Value == text {
			return c.Label
		}
	}
	return text
}

// Set parses and checks text, and stores it in s.
func (f Field) Set(s *Settings, text string) error {
	if err := f.set(s, text); err != nil {
		return fmt.Errorf("%s %w", f.Name, err)
	}
	return nil
}

// Validate names the first setting that is out of range.
func (s Settings) Validate() error {
	s.fillNewerSettings()
	for _, f := range Fields {
		if err := f.Set(&s, f.Get(s)); err != nil {
			return err
		}
	}
	return nil
}

// storedAt returns f for a setting whose value is where at points.
func storedAt[T comparable](f Field, at func(*Settings) *T) Field {
	f.equal = func(a, b *Settings) bool { return *at(a) == *at(b) }
	f.copy = func(to, from *Settings) { *at(to) = *at(from) }
	return f
}

func (f Field) whole(low, high int, at func(*Settings) *int) Field {
	f.Control, f.Min, f.Max = Whole, low, high
	f = storedAt(f, at)
	f.number = func(s *Settings) int { return *at(s) }
	f.get = func(s *Settings) string { return strconv.Itoa(*at(s)) }
	f.set = func(s *Settings, text string) error {
		n, err := f.parseNumber(text)
		if err == nil {
			*at(s) = int(n)
		}
		return err
	}
	return f
}

func optional[T int | float64](f Field, control Control, high int, at func(*Settings) *Optional[T]) Field {
	f.Control, f.Max, f.Optional = control, high, true
	f = storedAt(f, at)
	f.get = func(s *Settings) string {
		if !at(s).Set {
			return ""
		}
		return fmt.Sprint(at(s).Value)
	}
	f.set = func(s *Settings, text string) error {
		if strings.TrimSpace(text) == "" {
			*at(s) = Optional[T]{}
			return nil
		}
		n, err := f.parseNumber(text)
		if err == nil {
			*at(s) = Optional[T]{Value: T(n), Set: true}
		}
		return err
	}
	return f
}

func (f Field) whenEmpty(meaning string) Field {
	f.WhenEmpty = meaning
	return f
}

func (f Field) parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	kind, fits := "number", err == nil && n >= float64(f.Min) && n <= float64(f.Max)
	if f.Control == Whole {
		kind, fits = "whole number", fits && n == math.Trunc(n)
	}
	if !fits {
		return 0, Invalid("must be a %s from %s to %s, not %q", kind, prose.Number(f.Min), prose.Number(f.Max), prose.Excerpt(text, 40))
	}
	return n, nil
}

func oneOf[T ~string](f Field, at func(*Settings) *T, choices ...Choice) Field {
	f.Control, f.Choices = OneOf, choices
	f = storedAt(f, at)
	f.get = func(s *Settings) string { return string(*at(s)) }
	f.set = func(s *Settings, text string) error {
		if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Value == text }) {
			return Invalid("must be one of %s, not %q", f.ChoiceList(), prose.Excerpt(text, 40))
		}
		*at(s) = T(text)
		return nil
	}
	return f
}

// ChoiceList names the values of a OneOf setting, separated by commas.
func (f Field) ChoiceList() string {
	var values []string
	for _, c := range f.Choices {
		if c.Value != "" {
			values = append(values, c.Value)
		}
	}
	return strings.Join(values, ", ")
}

func (f Field) text(control Control, at func(*Settings) *string) Field {
	f.Control = control
	f = storedAt(f, at)
	f.get = func(s *Settings) string { return *at(s) }
	f.set = func(s *Settings, text string) error {
		if err := CheckText(text); err != nil {
			return fmt.Errorf("cannot be used: %w", err)
		}
		*at(s) = text
		return nil
	}
	return f
}

func (f Field) onOff(at func(*Settings) *bool) Field {
	f.Control = Switch
	f = storedAt(f, at)
	f.get = func(s *Settings) string { return strconv.FormatBool(*at(s)) }
	f.set = func(s *Settings, text string) error {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return Invalid("must be true or false, not %q", prose.Excerpt(text, 40))
		}
		*at(s) = on
		return nil
	}
	return f
}

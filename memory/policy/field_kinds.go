package policy

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// These functions complete a Field for each kind of value. Those that take at keep the value where that points,
// and those whose names start with "own" keep it in Settings.Own.

// storedAt takes the functions that write a value as text and read it again.
func storedAt[T comparable](f Field, at func(*memory.Settings) *T, format func(T) string, parse func(string) (T, error)) *Field {
	f.equal = func(a, b *memory.Settings) bool { return *at(a) == *at(b) }
	f.get = func(s *memory.Settings) string { return format(*at(s)) }
	f.set = func(s *memory.Settings, text string) error {
		value, err := parse(text)
		if err == nil {
			*at(s) = value
		}
		return err
	}
	return &f
}

func whole(f Field, at func(*memory.Settings) *int) *Field {
	f.Control, f.Default = Whole, cmp.Or(f.Default, "0")
	return storedAt(f, at, strconv.Itoa, f.parseWhole)
}

// own takes the functions that write a value as JSON, having checked it, and read it again.
func own(f Field, toJSON func(text string) (string, error), fromJSON func(string) string) *Field {
	f.get = func(s *memory.Settings) string { return fromJSON(s.Own.Get(f.Name)) }
	f.equal = func(a, b *memory.Settings) bool { return a.Own.Get(f.Name) == b.Own.Get(f.Name) }
	f.set = func(s *memory.Settings, text string) error {
		value, err := toJSON(text)
		if err == nil {
			s.Own = s.Own.With(f.Name, value)
		}
		return err
	}
	return &f
}

// ownWhole is a whole number, which Field.Number reads.
func ownWhole(f Field) *Field {
	f.Control, f.Default = Whole, cmp.Or(f.Default, "0")
	return own(f, func(text string) (string, error) {
		n, err := f.parseWhole(text)
		return strconv.Itoa(n), err
	}, asText[string])
}

// ownOneOf is one of the field's choices, which are plain words.
func ownOneOf(f Field) *Field {
	f.Control, f.Default = OneOf, cmp.Or(f.Default, f.Choices[0].Value)
	toJSON := func(text string) (string, error) { return `"` + text + `"`, f.checkChoice(text) }
	return own(f, toJSON, func(value string) string { return strings.Trim(value, `"`) })
}

// optional takes a field that says whether it is Whole or Decimal.
func optional[T int | float64](f Field, at func(*memory.Settings) *memory.Optional[T]) *Field {
	f.Optional = true
	format := func(value memory.Optional[T]) string { return onlyIf(value.Set, fmt.Sprint(value.Value)) }
	return storedAt(f, at, format, func(text string) (memory.Optional[T], error) {
		if strings.TrimSpace(text) == "" {
			return memory.Optional[T]{}, nil
		}
		n, err := f.parseNumber(text)
		return memory.Optional[T]{Value: T(n), Set: true}, err
	})
}

func oneOf[T ~string](f Field, at func(*memory.Settings) *T) *Field {
	f.Control, f.Default = OneOf, cmp.Or(f.Default, f.Choices[0].Value)
	return storedAt(f, at, asText[T], func(text string) (T, error) { return T(text), f.checkChoice(text) })
}

// text takes a field that says whether it is Text or ModelSpec.
func text(f Field, at func(*memory.Settings) *string) *Field {
	return storedAt(f, at, asText[string], parseText)
}

func onOff(f Field, at func(*memory.Settings) *bool) *Field {
	f.Control, f.Default = Switch, cmp.Or(f.Default, "false")
	return storedAt(f, at, strconv.FormatBool, parseSwitch)
}

func asText[T ~string](value T) string { return string(value) }

var inThousands = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)

func (f Field) parseWhole(text string) (int, error) {
	if inThousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	n, err := f.parseNumber(text)
	return int(n), err
}

func (f Field) parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	kind, fits := "number", err == nil && n >= float64(f.Min) && n <= float64(f.Max)
	if f.Control == Whole {
		kind, fits = "whole number", fits && n == math.Trunc(n)
	}
	if !fits {
		return 0, memory.Invalid("must be a %s from %s to %s, not %q", kind, prose.Number(f.Min), prose.Number(f.Max), prose.Excerpt(text, 40))
	}
	return n, nil
}

func (f Field) checkChoice(text string) error {
	if !slices.ContainsFunc(f.Choices, func(c Choice) bool { return c.Value == text }) {
		return memory.Invalid("must be one of %s, not %q", f.ChoiceList(), prose.Excerpt(text, 40))
	}
	return nil
}

func parseText(text string) (string, error) {
	if err := memory.CheckText(text); err != nil {
		return "", fmt.Errorf("cannot be used: %w", err)
	}
	return text, nil
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, memory.Invalid("must be true or false, not %q", prose.Excerpt(text, 40))
	}
	return on, nil
}

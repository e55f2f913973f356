package memory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// OwnSettings has a line "name=JSON" for each of some settings, in the order of their names. It is a text so that Settings can be
// compared with ==. In JSON they stand beside the others.
type OwnSettings string

// All yields each name with its JSON.
func (o OwnSettings) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for line := range strings.Lines(string(o)) {
			name, value, _ := strings.Cut(line[:len(line)-1], "=")
			if !yield(name, value) {
				return
			}
		}
	}
}

// Get returns a setting's JSON, or "" if it has none.
func (o OwnSettings) Get(name string) string {
	for known, value := range o.All() {
		if known == name {
			return value
		}
	}
	return ""
}

// With sets one to some JSON of one line, or with "" removes it.
func (o OwnSettings) With(name, value string) OwnSettings {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(o))), func(line string) bool { return strings.HasPrefix(line, name+"=") })
	if value != "" {
		lines = append(lines, name+"="+value+"\n")
	}
	slices.Sort(lines)
	return OwnSettings(strings.Join(lines, ""))
}

// settingsWithFields has the usual JSON of a struct.
type settingsWithFields Settings

// MarshalJSON writes one object.
func (s Settings) MarshalJSON() ([]byte, error) {
	var object bytes.Buffer
	encoder := json.NewEncoder(&object)
	encoder.SetEscapeHTML(false) // the caller's encoder decides that
	if err := encoder.Encode(settingsWithFields(s)); err != nil {
		return nil, err
	}
	object.Truncate(object.Len() - len("}\n"))
	for name, value := range s.Own.All() {
		fmt.Fprintf(&object, ",%q:%s", name, value)
	}
	return append(object.Bytes(), '}'), nil
}

// UnmarshalJSON changes the settings that an object names. Of Own, it reads only those that s has already.
func (s *Settings) UnmarshalJSON(object []byte) error {
	var values map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(object, (*settingsWithFields)(s)), json.Unmarshal(object, &values)); err != nil {
		return err
	}
	for name := range s.Own.All() {
		var value bytes.Buffer
		if json.Compact(&value, values[name]) == nil && value.String() != "null" {
			s.Own = s.Own.With(name, value.String())
		}
	}
	return nil
}

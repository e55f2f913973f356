// Package transcript reads conversations from the files that people have, and writes them out again.
package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memplay/memory"
)

// Scenario is a recorded conversation, with questions about what memory should keep of it.
type Scenario struct {
	Title string
	// Instructions is the system text that opens the file, if there is any.
	Instructions string
	Transcript   memory.Transcript
	Probes       []Probe
	// Edit and Answers come from an exported chat: its summary as written by hand, and what real models wrote for its memory.
	Edit    *memory.Edit
	Answers []Answer
	// Skipped says what in the file was left out.
	Skipped []string

	settings json.RawMessage // checked
}

// Answer is an entry of the call cache.
type Answer struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Settings returns base with the file's instructions, and with whatever settings the file names.
func (s *Scenario) Settings(base memory.Settings) memory.Settings {
	if s.Instructions != "" {
		base.Instructions = s.Instructions
	}
	_ = json.Unmarshal(s.settings, &base) // absent, or checked when the file was read
	return base
}

// NameAfter gives a scenario that has no title the name of its file, which may be empty.
func (s *Scenario) NameAfter(file string) {
	_, name := filepath.Split(file)
	s.Title = cmp.Or(s.Title, strings.TrimSuffix(name, filepath.Ext(name)))
}

// WithoutSettings returns a copy that leaves any settings as they are.
func (s *Scenario) WithoutSettings() *Scenario {
	bare := *s
	bare.Instructions, bare.settings = "", nil
	return &bare
}

// Probe is a question put after the last turn. The page calls it a tracked fact.
type Probe struct {
	Question string `json:"question"`
	// Expect holds phrases that memory must contain.
	Expect []string `json:"expect,omitempty"`
	// Evidence holds the indexes of messages that memory must contain whole: in a file,
	// of the file's own messages, and in a Scenario, of its Transcript.
	Evidence []int `json:"evidence,omitempty"`
}

// MaxProbes is the most probes on one conversation.
const MaxProbes = 2000

// Check refuses a probe that could not be put or decided.
func (p Probe) Check() error {
	switch {
	case blank(p.Question):
		return memory.InputError(`"question" is missing`)
	case len(p.Expect)+len(p.Evidence) == 0:
		return memory.InputError(`a probe needs "expect" or "evidence", or nothing decides whether it is kept`)
	case slices.ContainsFunc(p.Expect, blank):
		return memory.InputError(`"expect" holds an empty phrase`)
	}
	return memory.CheckText(p.Question + strings.Join(p.Expect, ""))
}

// Expected says in words what memory must hold.
func (p Probe) Expected() string {
	needs := slices.Clone(p.Expect)
	for _, index := range p.Evidence {
		needs = append(needs, fmt.Sprint("message ", index+1))
	}
	return strings.Join(needs, ", ")
}

// Equal reports whether two probes ask and expect the same.
func (p Probe) Equal(other Probe) bool {
	return p.Question == other.Question && slices.Equal(p.Expect, other.Expect) && slices.Equal(p.Evidence, other.Evidence)
}

// Key names a probe by what it asks and expects.
func (p Probe) Key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d", p.Question, p.Expect, p.Evidence))
	return hex.EncodeToString(sum[:8])
}

// extras is what a scenario file holds besides its messages.
type extras struct {
	Settings json.RawMessage   `json:"settings"`
	Probes   []json.RawMessage `json:"probes"`
	Edit     *memory.Edit      `json:"summary_edit"`
	Answers  []Answer          `json:"answers"`
}

// addTo checks each extra. places gives the index in s of each of the file's messages.
func (x extras) addTo(s *Scenario, places []int) error {
	if len(x.Probes) > MaxProbes {
		return memory.InputError("there are more than 2,000 probes")
	}
	for i, raw := range x.Probes {
		probe, err := parseProbe(raw, places)
		if err != nil {
			return fmt.Errorf("probes[%d]: %w", i, err)
		}
		s.Probes = append(s.Probes, probe)
	}
	if x.Settings != nil {
		settings := memory.DefaultSettings()
		err := decode(x.Settings, &settings)
		if err == nil {
			err = settings.Validate()
		}
		if err != nil {
			return fmt.Errorf("settings: %w", err)
		}
	}
	if e := x.Edit; e != nil && (e.From < 0 || e.From > e.Covers || e.Turn < 0 || e.Turn > s.Transcript.Turns() || e.Covers > 2*e.Turn || len(e.Text) > memory.MaxText) {
		return memory.InputError("summary_edit does not fit the messages; remove it to import them without it")
	}
	if slices.ContainsFunc(x.Answers, func(a Answer) bool { return len(a.Key)+len(a.Value) > memory.MaxText }) {
		return fmt.Errorf("answers: %w", memory.ErrTooLarge)
	}
	s.settings, s.Edit, s.Answers = x.Settings, x.Edit, x.Answers
	return nil
}

func parseProbe(raw json.RawMessage, places []int) (p Probe, err error) {
	if err := decode(raw, &p); err != nil {
		return p, err
	}
	for i, index := range p.Evidence {
		if index < 0 || index >= len(places) {
			return p, memory.Invalid("evidence %d is out of range; the messages run from 0 to %d", index, len(places)-1)
		}
		if p.Evidence[i] = places[index]; p.Evidence[i] == nowhere {
			return p, memory.Invalid("evidence %d is a system message or was skipped, so it is not part of memory", index)
		}
	}
	return p, p.Check()
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

package transcript

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
)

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

func parseProbe(raw json.RawMessage, places []int) (p Probe, err error) {
	if err := decode(raw, &p); err != nil {
		return p, err
	}
	for i, index := range p.Evidence {
		if index < 0 || index >= len(places) {
			return p, memory.Invalid("evidence %d is out of range; the messages run from 0 to %d", index, len(places)-1)
		}
		p.Evidence[i] = places[index]
		if p.Evidence[i] == nowhere {
			return p, memory.Invalid("evidence %d is a system message or was skipped, so it is not part of memory", index)
		}
	}
	return p, p.Check()
}

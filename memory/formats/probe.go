package formats

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// Probe says what one prompt must hold. The page calls it a tracked fact.
// Its indexes are, in a file, those of the file's own messages, and in a Scenario, those of its Transcript.
type Probe struct {
	// Question is put after the last turn, unless At is set.
	Question string `json:"question"`
	// At is the index of the assistant's message whose request is judged, or 0. No transcript starts with such a message.
	At int `json:"at,omitempty"`
	// Expect holds phrases that the prompt must contain.
	Expect []string `json:"expect,omitempty"`
	// Evidence holds the indexes of messages that it must contain whole.
	Evidence []int `json:"evidence,omitempty"`
	// Forbid holds phrases that it must no longer contain, such as a value that was corrected.
	Forbid []string `json:"forbid,omitempty"`
}

// MaxProbes is the most probes on one conversation.
const MaxProbes = 2000

// Check refuses a probe that could not be put or decided.
func (p Probe) Check() error {
	switch {
	case blank(p.Question) && p.At == 0:
		return memory.InputError(`"question" is missing, and no "at" names a request in its place`)
	case len(p.Expect)+len(p.Evidence)+len(p.Forbid) == 0:
		return memory.InputError(`a probe needs "expect" or "evidence" or "forbid", or nothing decides whether it is kept`)
	case slices.ContainsFunc(p.Expect, blank):
		return memory.InputError(`"expect" holds an empty phrase`)
	case slices.ContainsFunc(p.Forbid, blank):
		return memory.InputError(`"forbid" holds an empty phrase`)
	case p.At != 0 && slices.ContainsFunc(p.Evidence, func(index int) bool { return index >= p.At }):
		return memory.InputError(`"evidence" must come before the message that "at" names`)
	}
	return memory.CheckText(p.Question + strings.Join(p.Expect, "") + strings.Join(p.Forbid, ""))
}

// Expected says in words what the prompt must hold, and what it must not.
func (p Probe) Expected() string {
	terms := slices.Clone(p.Expect)
	for _, index := range p.Evidence {
		terms = append(terms, fmt.Sprint("message ", index+1))
	}
	for _, phrase := range p.Forbid {
		terms = append(terms, "not "+phrase)
	}
	return strings.Join(terms, ", ")
}

// Equal reports whether two probes ask and expect the same.
func (p Probe) Equal(other Probe) bool {
	return p.Question == other.Question && p.At == other.At &&
		slices.Equal(p.Expect, other.Expect) && slices.Equal(p.Evidence, other.Evidence) && slices.Equal(p.Forbid, other.Forbid)
}

// Key names a probe by what it asks and expects.
func (p Probe) Key() string {
	identity := fmt.Appendf(nil, "%q %q %d", p.Question, p.Expect, p.Evidence)
	if p.At != 0 || p.Forbid != nil { // links to a probe of the first release still hold
		identity = fmt.Appendf(identity, " %d %q", p.At, p.Forbid)
	}
	sum := sha256.Sum256(identity)
	return hex.EncodeToString(sum[:8])
}

// InFile returns the probe with the indexes of a file, given each message's index there.
func (p Probe) InFile(sources []int) Probe {
	return p.Renumbered(func(index int) int { return sources[index] })
}

// Renumbered returns the probe for a transcript in which its messages stand elsewhere.
func (p Probe) Renumbered(newIndex func(int) int) Probe {
	if p.At != 0 {
		p.At = newIndex(p.At)
	}
	p.Evidence = slices.Clone(p.Evidence)
	for i, index := range p.Evidence {
		p.Evidence[i] = newIndex(index)
	}
	return p
}

var probeKeys = []string{"question", "at", "expect", "evidence", "forbid"}

// parseProbe reads a probe about t. places gives the index in t of each of the file's messages.
func parseProbe(raw json.RawMessage, t conversation.Transcript, places []int) (p Probe, err error) {
	var (
		keys  map[string]json.RawMessage
		given struct{ At *int } // in a file, 0 may be an assistant's message
	)
	if err := cmp.Or(decode(raw, &p), decode(raw, &keys), decode(raw, &given)); err != nil {
		return p, err
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(probeKeys, strings.ToLower(key)) {
			return p, memory.Invalid("the key %q is unknown; a probe takes %s", prose.Excerpt(key, 40), strings.Join(probeKeys, ", "))
		}
	}
	for i, index := range p.Evidence {
		if p.Evidence[i], err = placeOf("evidence", index, places); err != nil {
			return p, err
		}
	}
	if given.At != nil {
		if p.At, err = placeOf("at", *given.At, places); err != nil {
			return p, err
		}
		if !t.AnswersRequest(p.At) {
			return p, memory.Invalid("at %d is not an assistant's message, so it answers no request; messages count from 0", *given.At)
		}
	}
	return p, p.Check()
}

func placeOf(key string, index int, places []int) (int, error) {
	switch {
	case index < 0 || index >= len(places):
		return 0, memory.Invalid("%s %d is out of range; the messages run from 0 to %d", key, index, len(places)-1)
	case places[index] == nowhere:
		return 0, memory.Invalid("%s %d is a system message or was skipped, so it is not part of memory", key, index)
	}
	return places[index], nil
}

// neverSaid lists the forbidden phrases that no message holds. Nearly any prompt passes those, so a misspelling would go unnoticed.
func neverSaid(probes []Probe, t conversation.Transcript) (phrases []string) {
	var set prose.PhraseSet
	for _, p := range probes {
		for _, phrase := range p.Forbid {
			set.Add(prose.Fold(phrase))
			phrases = append(phrases, phrase)
		}
	}
	if phrases == nil {
		return nil
	}
	said := map[int]bool{}
	for _, m := range t {
		for number := range set.In(m.Folded()) {
			said[number] = true
		}
	}
	return slices.DeleteFunc(phrases, func(phrase string) bool { return said[set.Add(prose.Fold(phrase))] })
}

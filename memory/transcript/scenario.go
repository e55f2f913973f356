// Package transcript reads conversations from files.
package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memplay/memory"
)

// Scenario is a recorded conversation, with questions about what memory should keep of it.
type Scenario struct {
	Title string
	// Instructions is the system text that opens the file, if there is any.
	Instructions string
	Transcript   memory.Transcript
	Probes       []Probe
	// Skipped says what in the file was left out.
	Skipped []string
}

// Probe is a question put after the last turn.
type Probe struct {
	Question string `json:"question"`
	// Expect holds phrases that memory must contain.
	Expect []string `json:"expect"`
	// Evidence holds the indexes of messages that memory must contain whole: in a file,
	// of the file's own messages, and in a Scenario, of its Transcript.
	Evidence []int `json:"evidence"`
}

type scenarioFile struct {
	Title    string            `json:"title"`
	Messages []json.RawMessage `json:"messages"`
	Probes   []json.RawMessage `json:"probes"`
}

const maxFile = 200 << 20

// ReadScenario reads an OpenAI-style message list: a bare array, or an object with messages and probes.
// A fault in the file is a memory.InputError that names its place.
func ReadScenario(r io.Reader) (*Scenario, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFile+1))
	if err != nil {
		return nil, err
	}
	file, err := parseFile(data)
	if err != nil {
		return nil, err
	}

	var turns turnBuilder
	for i, raw := range file.Messages {
		var m openAIMessage
		if err := memory.DescribeJSON(json.Unmarshal(raw, &m)); err != nil {
			return nil, fmt.Errorf("messages[%d]: %w", i, err)
		}
		if err := turns.add(m); err != nil {
			return nil, fmt.Errorf("messages[%d]: %w", i, err)
		}
	}
	s := turns.scenario()
	if s.Title = file.Title; len(s.Transcript) == 0 {
		return nil, memory.InputError(`the file holds no conversation; it needs "messages": a list of {"role", "content"}`)
	}
	for i, raw := range file.Probes {
		probe, err := parseProbe(raw, turns.places)
		if err != nil {
			return nil, fmt.Errorf("probes[%d]: %w", i, err)
		}
		s.Probes = append(s.Probes, probe)
	}
	return s, nil
}

func parseFile(data []byte) (file scenarioFile, err error) {
	text := bytes.TrimSpace(data)
	switch {
	case len(data) > maxFile:
		return file, memory.InputError("the file is over the limit of 200 MB")
	case len(text) == 0:
		return file, memory.InputError("the file is empty")
	case !utf8.Valid(data):
		return file, memory.Invalid("line %d is not UTF-8; save the file as UTF-8", lineAt(data, firstInvalid(data)))
	case text[0] == '[':
		err = json.Unmarshal(data, &file.Messages)
	default:
		err = json.Unmarshal(data, &file)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return file, fmt.Errorf("line %d: %w", lineAt(data, int(syntax.Offset)-1), memory.DescribeJSON(err))
	}
	return file, memory.DescribeJSON(err)
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

func firstInvalid(data []byte) int { return bytes.IndexRune(data, utf8.RuneError) }

// parseProbe turns the file's indexes into the transcript's, by places.
func parseProbe(raw json.RawMessage, places []int) (p Probe, err error) {
	if err := json.Unmarshal(raw, &p); err != nil {
		return p, memory.DescribeJSON(err)
	}
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case blank(p.Question):
		return p, memory.InputError(`"question" is missing`)
	case len(p.Expect)+len(p.Evidence) == 0:
		return p, memory.InputError(`a probe needs "expect" or "evidence", or nothing decides whether it is kept`)
	case slices.ContainsFunc(p.Expect, blank):
		return p, memory.InputError(`"expect" holds an empty phrase`)
	}
	for i, index := range p.Evidence {
		if index < 0 || index >= len(places) {
			return p, memory.Invalid("evidence %d is out of range; the messages run from 0 to %d", index, len(places)-1)
		}
		if p.Evidence[i] = places[index]; p.Evidence[i] == nowhere {
			return p, memory.Invalid("evidence %d is a system message, which is not part of memory", index)
		}
	}
	return p, memory.CheckText(p.Question)
}

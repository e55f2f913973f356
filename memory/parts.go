package memory

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Part names a share of a prompt.
type Part string

// A step may add a part of its own. Framing is what opens the reply, and the wrapper around a text prompt.
const (
	PartSchemas      Part = "schemas" // of the tools on offer
	PartInstructions Part = "instructions"
	PartTools        Part = "tools"  // tells an agent how to search
	PartInline       Part = "inline" // asks for the summary with the answer
	PartSummary      Part = "summary"
	PartAdded        Part = "added" // by a watched application, and not known to be a summary
	PartPending      Part = "pending"
	PartWindow       Part = "window"
	PartCalls        Part = "calls" // the assistant's messages that call tools
	PartResults      Part = "results"
	PartCleared      Part = "cleared" // placeholders and previews
	PartInput        Part = "input"
	PartSteps        Part = "steps"
	PartFraming      Part = "framing"
)

// Parts holds the tokens of each part that a prompt has, in the order of their names. It is never written to. In JSON it is an object.
type Parts []partTokens

type partTokens struct {
	part   Part
	tokens int
}

// Of returns the tokens of one part.
func (p Parts) Of(part Part) int {
	for _, known := range p {
		if known.part == part {
			return known.tokens
		}
	}
	return 0
}

// Total is the size of the prompt.
func (p Parts) Total() (total int) {
	for _, known := range p {
		total += known.tokens
	}
	return total
}

func (p *Parts) add(part Part, tokens int) {
	if tokens == 0 {
		return
	}
	i, isKnown := slices.BinarySearchFunc(*p, part, func(known partTokens, part Part) int { return cmp.Compare(known.part, part) })
	if !isKnown {
		*p = slices.Insert(*p, i, partTokens{part: part})
	}
	(*p)[i].tokens += tokens
}

// alwaysInJSON are the parts that the manual promises even when they are empty.
var alwaysInJSON = []Part{PartInstructions, PartSummary, PartWindow, PartInput, PartFraming}

// MarshalJSON writes the tokens by part.
func (p Parts) MarshalJSON() ([]byte, error) {
	var fields []string
	for _, part := range alwaysInJSON {
		fields = append(fields, strconv.Quote(string(part))+":"+strconv.Itoa(p.Of(part)))
	}
	for _, known := range p {
		if !slices.Contains(alwaysInJSON, known.part) {
			fields = append(fields, strconv.Quote(string(known.part))+":"+strconv.Itoa(known.tokens))
		}
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Parts) UnmarshalJSON(data []byte) error {
	var byPart map[Part]int
	err := json.Unmarshal(data, &byPart)
	*p = nil
	for part, tokens := range byPart {
		p.add(part, tokens)
	}
	return err
}

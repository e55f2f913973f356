package builtin

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"memplay/internal/english"
	"memplay/memory"
)

// fact is a sentence together with who said it and where it stands in a prompt.
type fact struct {
	*sentence
	speaker memory.Role // empty in text that names none
	part    memory.Part
	// echo is true if the sentence survives inside one of the model's own answers.
	echo bool
	// context is the sentence that this one leans on, if it does.
	context *sentence
	// role is what the prompt says elsewhere of the person named here, such as that she is a sister.
	role string
}

// In a summary, each line starts with its speaker.
const (
	userLabel = "User: "
	aiLabel   = "AI: "
)

// factsIn reads everything that the prompt holds, oldest first.
func factsIn(p memory.Prompt) (facts []fact) {
	for piece := range p.Pieces() {
		switch {
		case piece.Message != nil:
			facts = appendMessage(facts, piece.Message, piece.Part)
		case piece.Part == memory.PartSummary:
			facts = appendSummary(facts, p.Memory.Summary.Text)
		case piece.Part == memory.PartNotes:
			facts = appendNotes(facts, p.Notes)
		case piece.Part == memory.PartInstructions:
			facts = appendText(facts, p.Memory.Settings.Instructions, fact{speaker: memory.System, part: piece.Part})
		default:
			facts = appendLayerLines(facts, p, piece.Part)
		}
	}
	addRoles(facts)
	return facts
}

// appendLayerLines reads what a layer has written into a part of the prompt, if a layer fills that part.
func appendLayerLines(facts []fact, p memory.Prompt, part memory.Part) []fact {
	for _, section := range p.Sections {
		if section.Layer.Part == part {
			facts = appendText(facts, strings.Join(section.Lines, "\n"), fact{part: part})
		}
	}
	return facts
}

// addRoles gives each fact about a named person what another says of them.
func addRoles(facts []fact) {
	relations := map[string]string{}
	for _, f := range facts {
		if f.relation != "" {
			relations[f.firstName()] = f.relation
		}
	}
	for i, f := range facts {
		facts[i].role = relations[f.firstName()]
	}
}

func appendSummary(facts []fact, summary string) []fact {
	for line := range strings.Lines(summary) {
		like := fact{part: memory.PartSummary}
		if rest, ok := strings.CutPrefix(line, userLabel); ok {
			line, like.speaker = rest, memory.User
		} else if rest, ok := strings.CutPrefix(line, aiLabel); ok {
			line, like.speaker = rest, memory.Assistant
		}
		facts = appendText(facts, strings.TrimSpace(line), like)
	}
	return facts
}

// quotation matches a line of one of the model's own answers.
var quotation = regexp.MustCompile(`^(?:- )?(You said|I said|My prompt says|The search says): “(.*)” \(from [^()]*\)$`)

func appendMessage(facts []fact, m *memory.Message, part memory.Part) []fact {
	if m.Role == memory.User || !strings.Contains(m.Content, "” (from ") {
		return appendText(facts, m.Content, fact{speaker: m.Role, part: part})
	}
	for line := range strings.Lines(m.Content) {
		if quote := quotation.FindStringSubmatch(strings.TrimSpace(line)); quote != nil {
			facts = appendText(facts, quote[2], fact{speaker: speakerOf(quote[1]), part: part, echo: true})
		}
	}
	return facts
}

// appendText adds the sentences of text that say anything, as facts like the given one.
func appendText(facts []fact, text string, like fact) []fact {
	start := len(facts)
	for _, s := range sentencesOf(text) {
		if s.smallTalk {
			continue
		}
		f := like
		f.sentence = s
		if s.leans || len(facts) > start && s.isFragment() {
			f.context = antecedent(facts, f.speaker)
		}
		facts = append(facts, f)
	}
	return facts
}

// antecedent finds the speaker's last statement that stands by itself, if it is near.
func antecedent(facts []fact, speaker memory.Role) *sentence {
	for _, f := range slices.Backward(facts[max(0, len(facts)-4):]) {
		if f.speaker == speaker && !f.asks {
			if f.context != nil {
				return f.context
			}
			return f.sentence
		}
	}
	return nil
}

// allTerms yields the terms of the fact and of its context, whether said or implied.
func (f fact) allTerms() iter.Seq[term] {
	return func(yield func(term) bool) {
		lists := [5][]term{f.terms, f.implied}
		if f.context != nil {
			lists[2], lists[3] = f.context.terms, f.context.implied
		}
		if f.role != "" {
			lists[4] = []term{{stem: f.role, ofOther: true, borrowed: true}}
		}
		for _, terms := range lists {
			for _, t := range terms {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// allTraits adds what the context is about. Its values do not carry over, because a correction replaces them.
func (f fact) allTraits() trait {
	if f.context == nil {
		return f.traits
	}
	return f.traits | f.context.traits&^hasValue
}

func (f fact) mentionsPerson() bool {
	for t := range f.allTerms() {
		if t.isPerson() {
			return true
		}
	}
	return false
}

// says reports whether the fact has a word, or one that may stand for it.
func (f fact) says(stem string) bool {
	relatives := english.RelativesOf(stem)
	for t := range f.allTerms() {
		if relatives[t.stem] >= english.SameOrKind {
			return true
		}
	}
	return false
}

// quote is the fact in its speaker's words.
func (f fact) quote() string {
	if f.context != nil {
		return withFullStop(f.context.text) + " " + f.text
	}
	return f.text
}

func withFullStop(text string) string {
	if strings.ContainsAny(lastRunes(text, 2), ".!?。！？") {
		return text
	}
	return text + "."
}

func attribution(speaker memory.Role) string {
	switch speaker {
	case memory.User:
		return "You said"
	case memory.Assistant:
		return "I said"
	case searchRole:
		return "The search says"
	}
	return "My prompt says"
}

func speakerOf(opening string) memory.Role {
	for _, speaker := range []memory.Role{memory.User, memory.Assistant, searchRole} {
		if attribution(speaker) == opening {
			return speaker
		}
	}
	return ""
}

var partNames = map[memory.Part]string{
	memory.PartInstructions: "the instructions",
	memory.PartSummary:      "the summary",
	memory.PartSteps:        "the search result",
	memory.PartPending:      "the pending messages",
	memory.PartWindow:       "the recent window",
	memory.PartInput:        "this message",
}

// cite is an answer: the fact, who said it, and the part of the prompt that held it.
func (f fact) cite() string {
	source := partNames[f.part]
	if layer := memory.LayerOf(f.part); layer != nil {
		source = layer.Source
	}
	if f.echo {
		source = "my earlier answer in " + source
	}
	return attribution(f.speaker) + ": “" + f.quote() + "” (from " + source + ")"
}

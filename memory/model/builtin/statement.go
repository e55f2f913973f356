package builtin

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/english"
)

// statement is a parsed sentence, which may be a question, with who said it and where it stands in a prompt.
type statement struct {
	*sentence
	speaker conversation.Role // empty in text that names none
	part    memory.Part
	// echo is true if the sentence survives inside one of the model's own answers.
	echo bool
	// context is the sentence that this one depends on, if it does.
	context *sentence
	// followsOtherMessage is true if that sentence was said in an earlier message.
	followsOtherMessage bool
	// role is what the prompt says elsewhere of the person named here, such as that she is a sister.
	role string
}

// In a summary, each line starts with its speaker.
const (
	userLabel = "User: "
	aiLabel   = "AI: "
)

// statementsIn reads everything that the prompt holds, oldest first.
func statementsIn(p memory.Prompt) (statements []statement) {
	for piece := range p.Pieces() {
		switch {
		case piece.Message != nil:
			statements = appendMessageOrResult(statements, piece.Message, piece.Within)
		case piece.Part == memory.PartSummary:
			statements = appendSummary(statements, p.Plan.Summary)
		case piece.Part == policy.PartNotes:
			statements = appendNotes(statements, policy.NotesIn(p))
		case piece.Part == memory.PartInstructions && p.Plan.IsVerbatim: // an application's may change from request to request
			statements = appendText(statements, piece.Text, statement{speaker: conversation.System, part: piece.Part})
		case piece.Part == memory.PartInstructions:
			statements = appendText(statements, p.Memory.Settings.Instructions, statement{speaker: conversation.System, part: piece.Part})
		default:
			statements = appendLayerLines(statements, p, piece.Part)
		}
	}
	addRoles(statements)
	return statements
}

// appendLayerLines reads what a layer has written into a part of the prompt, if a layer fills that part.
func appendLayerLines(statements []statement, p memory.Prompt, part memory.Part) []statement {
	if policy.LayerOf(part) == nil {
		return statements
	}
	lines := p.Plan.Section(part).Lines
	if !policy.LayerOf(part).IsAcrossChats {
		return appendText(statements, strings.Join(lines, "\n"), statement{part: part})
	}
	for _, line := range lines {
		if quote := usersWords.FindStringSubmatch(line); quote != nil {
			statements = append(statements, appendText(nil, quote[1], statement{speaker: conversation.User, part: part})...)
		}
	}
	return statements
}

// usersWords finds them in a line of a layer across chats. Its other lines are headings.
var usersWords = regexp.MustCompile(`“(.*)”$`)

// addRoles gives each statement about a named person what another says of them.
func addRoles(statements []statement) {
	relations := map[string]string{}
	for _, st := range statements {
		if st.relation != "" {
			relations[st.firstName()] = st.relation
		}
	}
	for i, st := range statements {
		statements[i].role = relations[st.firstName()]
	}
}

func appendSummary(statements []statement, summary string) []statement {
	for line := range strings.Lines(summary) {
		template := statement{part: memory.PartSummary}
		if rest, ok := strings.CutPrefix(line, userLabel); ok {
			line, template.speaker = rest, conversation.User
		} else if rest, ok := strings.CutPrefix(line, aiLabel); ok {
			line, template.speaker = rest, conversation.Assistant
		} else if rest, ok := strings.CutPrefix(line, toolLabel); ok {
			line, template.speaker = rest, conversation.Tool
		}
		statements = appendText(statements, strings.TrimSpace(line), template)
	}
	return statements
}

// quotation matches a line of one of the model's own answers.
var quotation = regexp.MustCompile(`^(?:- )?(You said|I said|My prompt says|The search says|A tool returned): “(.*)” \(from [^()]*\)$`)

// appendMessageOrResult reads the values of a tool's result as sentences.
func appendMessageOrResult(statements []statement, m *conversation.Message, part memory.Part) []statement {
	if m.Role == conversation.Tool {
		return appendText(statements, resultAsSentences(m), statement{speaker: conversation.Tool, part: part})
	}
	return appendMessage(statements, m, part)
}

// appendMessage leaves out a tool's result, which is data and not sentences.
func appendMessage(statements []statement, m *conversation.Message, part memory.Part) []statement {
	if m.Role == conversation.Tool {
		return statements
	}
	if m.Role == conversation.User || !strings.Contains(m.Content, "” (from ") {
		return appendText(statements, m.Content, statement{speaker: m.Role, part: part})
	}
	for line := range strings.Lines(m.Content) {
		if quote := quotation.FindStringSubmatch(strings.TrimSpace(line)); quote != nil {
			statements = appendText(statements, quote[2], statement{speaker: speakerOf(quote[1]), part: part, echo: true})
		}
	}
	return statements
}

// appendText adds the sentences of text that say anything, as statements like the given one.
func appendText(statements []statement, text string, template statement) []statement {
	start := len(statements)
	for _, s := range sentencesOf(text) {
		if s.smallTalk {
			continue
		}
		st := template
		st.sentence = s
		if s.needsContext || len(statements) > start && s.isFragment() {
			st.context = antecedent(statements, st)
			isInThisText := slices.ContainsFunc(statements[start:], func(said statement) bool { return said.sentence == st.context })
			st.followsOtherMessage = st.context != nil && !isInThisText
		}
		statements = append(statements, st)
	}
	return statements
}

// antecedent finds the speaker's last statement that stands by itself, if it is near. A correction goes with the one whose value it names.
func antecedent(statements []statement, of statement) *sentence {
	speaker := of.speaker
	for _, st := range slices.Backward(statements[max(0, len(statements)-8):]) {
		if st.speaker == speaker && !st.asks && st.context == nil && replacesValue(of, st) {
			return st.sentence
		}
	}
	for _, st := range slices.Backward(statements[max(0, len(statements)-4):]) {
		if st.speaker == speaker && !st.asks {
			if st.context != nil {
				return st.context
			}
			return st.sentence
		}
	}
	return nil
}

// allTerms yields the terms of the statement and of its context, whether said or implied.
func (st statement) allTerms() iter.Seq[term] {
	return func(yield func(term) bool) {
		lists := [5][]term{st.terms, st.implied}
		if st.context != nil {
			lists[2], lists[3] = st.context.terms, st.context.implied
		}
		if st.role != "" {
			lists[4] = []term{{stem: st.role, ofOther: true, borrowed: true}}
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
func (st statement) allTraits() trait {
	if st.context == nil {
		return st.traits
	}
	return st.traits | st.context.traits&^hasValue
}

func (st statement) mentionsPerson() bool {
	for t := range st.allTerms() {
		if t.isPerson() {
			return true
		}
	}
	return false
}

// says reports whether the statement has a word, or one that may stand for it.
func (st statement) says(stem string) bool {
	relatives := english.RelativesOf(stem)
	for t := range st.allTerms() {
		if relatives[t.stem] >= english.SameOrKind {
			return true
		}
	}
	return false
}

// quote is the statement in its speaker's words.
func (st statement) quote() string {
	if st.context != nil {
		return withFullStop(st.context.text) + " " + st.text
	}
	return st.text
}

func withFullStop(text string) string {
	if strings.ContainsAny(lastRunes(text, 2), ".!?。！？") {
		return text
	}
	return text + "."
}

func attribution(speaker conversation.Role) string {
	switch speaker {
	case conversation.User:
		return "You said"
	case conversation.Assistant:
		return "I said"
	case searchRole:
		return "The search says"
	case conversation.Tool:
		return "A tool returned"
	}
	return "My prompt says"
}

func speakerOf(opening string) conversation.Role {
	for _, speaker := range []conversation.Role{conversation.User, conversation.Assistant, conversation.Tool, searchRole} {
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

// sourceName completes "from …".
func sourceName(part memory.Part) string {
	if layer := policy.LayerOf(part); layer != nil {
		return layer.Source
	}
	return partNames[part]
}

// cite is an answer: the statement, who said it, and the part of the prompt that held it.
func (st statement) cite() string {
	source := sourceName(st.part)
	if st.echo {
		source = "my earlier answer in " + source
	}
	quoted := st.quote()
	if st.followsOtherMessage {
		quoted = st.context.text + "”, and later “" + st.text
	}
	return attribution(st.speaker) + ": “" + quoted + "” (from " + source + ")"
}

package collection

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/text/jsonvalues"
	"memplay/memory/text/prose"
)

// wantedAnswer is what a model must answer to match the recording.
type wantedAnswer struct {
	calls []conversation.ToolCall
	// facts are those that the recorded answer bears out or, for a question, its own.
	facts []*lab.Fact
	// question is empty for a request.
	question string
}

// answerWanted takes the facts of one prompt. recorded is nil for a question.
func answerWanted(recorded *conversation.Message, facts []*lab.Fact) (wanted wantedAnswer) {
	if recorded == nil {
		wanted.question = facts[0].Question
	} else {
		wanted.calls = recorded.Calls()
	}
	for _, f := range facts {
		// Two answers that make the same calls may word what stands beside them as they like.
		right, known := f.AnsweredBy(textOf(recorded))
		if known && (right || recorded == nil) {
			wanted.facts = append(wanted.facts, f)
		}
	}
	return wanted
}

// textOf is a message's calls or, if it makes none, its text. m may be nil.
func textOf(m *conversation.Message) string {
	switch {
	case m == nil:
		return ""
	case m.ToolCalls != nil:
		return m.ToolCalls.String()
	}
	return m.Content
}

func (w wantedAnswer) canBeJudged() bool { return len(w.calls)+len(w.facts) > 0 }

// String words what is wanted.
func (w wantedAnswer) String() string {
	if w.calls != nil {
		return textOf(conversation.NewCallMessage("", w.calls...))
	}
	var expected []string
	for _, f := range w.facts {
		expected = append(expected, f.Expected())
	}
	return "an answer with " + strings.Join(expected, ", ")
}

// isMatchedBy reports whether an answer makes the same calls, in any order, and has the facts' phrases.
func (w wantedAnswer) isMatchedBy(answer *conversation.Message) bool {
	lacks := func(f *lab.Fact) bool {
		right, _ := f.AnsweredBy(textOf(answer))
		return !right
	}
	return slices.Equal(essentialsOf(w.calls), essentialsOf(answer.Calls())) && !slices.ContainsFunc(w.facts, lacks)
}

// mostWordsCompared sets an argument that is free text apart, which no model words in the same way twice.
const mostWordsCompared = 5

// essentialsOf writes calls so that those which mean the same are equal.
func essentialsOf(calls []conversation.ToolCall) (all []string) {
	for _, call := range calls {
		var arguments []string
		for _, value := range jsonvalues.Of(call.Arguments) {
			if number, err := strconv.ParseFloat(value.Text, 64); err == nil && strings.Contains(value.Text, ".") {
				value.Text = strconv.FormatFloat(number, 'f', -1, 64)
			}
			if words := len(strings.Fields(value.Text)); words > 0 && words <= mostWordsCompared {
				arguments = append(arguments, value.Path+"="+prose.Fold(value.Text))
			}
		}
		slices.Sort(arguments)
		all = append(all, fmt.Sprintf("%s %q", call.Name, arguments))
	}
	slices.Sort(all)
	return all
}

// callAsText matches a call as ToolCall.String writes it, which is how a model that is sent its tools as text has seen them.
var callAsText = regexp.MustCompile(`(?s)\[calls ([^\s(]+)\((.*?)\)\]`)

func messageOf(answer memory.Completion) *conversation.Message {
	calls := conversation.ToolData{ToolCalls: answer.ToolCalls}.Calls()
	for _, written := range callAsText.FindAllStringSubmatch(answer.Text, -1) {
		calls = append(calls, conversation.ToolCall{Name: written[1], Arguments: written[2]})
	}
	return conversation.NewCallMessage(answer.Text, calls...)
}

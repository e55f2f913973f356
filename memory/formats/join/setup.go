package join

import (
	"strings"
	"unicode"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// setup is what an application's own requests share, and what its side calls usually have otherwise.
type setup struct {
	model string
	// opening and ending are the first and the last phrase of the system prompt, without the digits that a date would change.
	// Between them there may be retrieved text or a summary.
	opening, ending string
	whole           key
	hasTools        bool
}

// setupOf takes a call's first message, and the summary that it holds, which may be empty.
func setupOf(model, tools string, first conversation.ChatMessage, summary string) setup {
	s := setup{model: model, hasTools: tools != ""}
	if first.Role != conversation.System || first.Content == summary {
		return s
	}
	if phrases := phrasesAtEnds(first.Content, endsIndexed); phrases != nil {
		isOfNumber := func(r rune) bool { return !unicode.IsLetter(r) }
		withoutDigits := func(phrase string) string { return strings.Join(strings.FieldsFunc(phrase, isOfNumber), "") }
		s.opening, s.ending = opening(withoutDigits(phrases[0])), ending(withoutDigits(phrases[len(phrases)-1]))
		s.whole = keyFor("instructions", first.Content)
	}
	return s
}

func setupOfCall(call *recording.Call) setup {
	var first conversation.ChatMessage
	if s := call.Sent.Stretches; len(s) > 0 && s[0].Text != nil {
		first = s[0].Text.Chat()
	}
	return setupOf(call.Model, call.Sent.Tools, first, call.Sent.Summary)
}

func (s setup) hasInstructions() bool { return s.whole != 0 }

func (s setup) sharesInstructionsWith(other setup) bool {
	return s.hasInstructions() && other.hasInstructions() && (s.opening == other.opening || s.ending == other.ending && len(s.ending) >= distinctive/2)
}

// isLike allows for a user who picks another model, and for a last step that is offered no tools, but not for both at once.
// Where neither has instructions or tools, the model is all that tells them apart.
func (s setup) isLike(other setup) bool {
	if !s.hasInstructions() && !other.hasInstructions() {
		return s.model == other.model || s.hasTools && other.hasTools
	}
	return s.sharesInstructionsWith(other) && (s.model == other.model || s.hasTools == other.hasTools)
}

// isKnownForTurns reports whether any conversation has gone on from an answer to a call with the setup.
func (cs *Conversations) isKnownForTurns(s setup) bool { return cs.anyHolds(turnKey(s)) }

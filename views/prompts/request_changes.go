package prompts

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab/inspection"
	"memplay/memory/text/prose"
)

// RequestChanges is how one of an application's requests differs from the one before.
type RequestChanges struct {
	Messages []changedMessages
	// Others are sentences on what else has changed.
	Others []string
	Cache  string
	// CacheBreak is the first piece that the request before did not have in that place. It is the zero value if there is none.
	CacheBreak memory.Piece
}

// changedMessages are some that have changed in one way.
type changedMessages struct {
	label string
	All   []*conversation.Message
}

func (c changedMessages) Sentence() string {
	return c.label + ": " + prose.Count(len(c.All), "message") + "."
}

// Text is all of it in sentences.
func (c RequestChanges) Text() string {
	var sentences []string
	for _, changed := range c.Messages {
		sentences = append(sentences, changed.Sentence())
	}
	return strings.Join(slices.Concat(sentences, c.Others, []string{c.Cache}), " ")
}

// ChangesOfRequest sets a turn's request n against the one before. turnAt gives a turn by its number.
func ChangesOfRequest(turnAt func(int) *memory.Turn, turn, n int) (c RequestChanges) {
	request := turnAt(turn).Request(n)
	now := turnAt(turn).RequestPrompt(request)
	before, found := inspection.PromptBefore(turnAt, turn, n)
	if !found || IsUnseen(turnAt(turn), before) || IsUnseen(turnAt(turn), now) {
		return c
	}
	changes := inspection.Between(before, now)
	c.Messages = slices.DeleteFunc([]changedMessages{
		{label: "Left the prompt", All: changes.Left}, {label: "Came back", All: changes.Back},
		{label: "Cleared or shortened", All: changes.Cleared}, {label: "Rewritten", All: changes.Rewritten},
	}, func(changed changedMessages) bool { return changed.All == nil })
	for _, part := range changes.Parts {
		c.Others = append(c.Others, "Changed: "+strings.ToLower(PartName(part))+".")
	}
	switch summary := memory.UpdateBy(memory.SummaryStep, request.Updates); {
	case summary == nil:
	case summary.Call.Model == memory.Imported:
		c.Others = append(c.Others, "The application put a summary in place of its history.")
	default:
		c.Others = append(c.Others, "The application wrote a new summary, with a call of "+prose.Count(summary.Call.Tokens(), "token")+".")
	}
	c.Cache, c.CacheBreak = prefixSentence(changes), changes.Break
	if usage := turnAt(turn).After.Transcript[request.Message].Usage; usage.CachedTokens > 0 {
		c.Cache += " The provider reports " + prose.Count(usage.CachedTokens, "token") + " served from its cache."
	}
	return c
}

// IsUnseen takes a prompt of the turn, or of an earlier one.
func IsUnseen(t *memory.Turn, p memory.Prompt) bool { return t.After.Transcript[p.Answer()].Unseen }

func prefixSentence(c inspection.Changes) string {
	shared, part := prose.Count(c.SharedTokens, "token"), strings.ToLower(PartName(c.Break.Part))
	switch {
	case c.Break == memory.Piece{}:
		return "The prefix is unbroken: it starts with all " + shared + " of the request before."
	case c.SharedTokens == 0:
		return "The cached prefix broke at the very start, in the " + part + "."
	}
	return "The cached prefix broke in the " + part + ", after " + shared + "."
}

package views

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab/inspection"
)

// showsRecorded reports whether the prompts on show are those that an application sent.
func (p Playground) showsRecorded() bool { return p.Chat.Settings.IsRecorded() }

// Sent is the watched application's prompt that is on show. It is nil if that was not seen, and in any other view.
func (p Playground) Sent() *conversation.SentPrompt {
	if !p.showsRecorded() || p.turn() == nil {
		return nil
	}
	return p.turn().After.Transcript[p.request().Message].Sent
}

// requestChanges is how one of an application's requests differs from the one before.
type requestChanges struct {
	messages []changedMessages
	// others are sentences on what else has changed.
	others []string
	cache  string
	// cacheBreak is the first piece that the request before did not have in that place. It is the zero value if there is none.
	cacheBreak memory.Piece
}

// changedMessages are some that have changed in one way.
type changedMessages struct {
	label string
	all   []*conversation.Message
}

func (c changedMessages) sentence() string {
	return c.label + ": " + count(len(c.all), "message") + "."
}

// mostChangedRows keeps the panel short. The Changes tab has every message.
const mostChangedRows = 4

func (c requestChanges) text() string {
	var sentences []string
	for _, changed := range c.messages {
		sentences = append(sentences, changed.sentence())
	}
	return strings.Join(slices.Concat(sentences, c.others, []string{c.cache}), " ")
}

func changesOfRequest(turnAt func(int) *memory.Turn, turn, n int) (c requestChanges) {
	request := turnAt(turn).Request(n)
	now := turnAt(turn).RequestPrompt(request)
	before, found := inspection.PromptBefore(turnAt, turn, n)
	if !found || isUnseen(turnAt(turn), before) || isUnseen(turnAt(turn), now) {
		return c
	}
	changes := inspection.Between(before, now)
	c.messages = slices.DeleteFunc([]changedMessages{
		{label: "Left the prompt", all: changes.Left}, {label: "Came back", all: changes.Back},
		{label: "Cleared or shortened", all: changes.Cleared}, {label: "Rewritten", all: changes.Rewritten},
	}, func(changed changedMessages) bool { return changed.all == nil })
	for _, part := range changes.Parts {
		c.others = append(c.others, "Changed: "+strings.ToLower(partName(part))+".")
	}
	switch summary := memory.UpdateBy(memory.SummaryStep, request.Updates); {
	case summary == nil:
	case summary.Call.Model == memory.Imported:
		c.others = append(c.others, "The application put a summary in place of its history.")
	default:
		c.others = append(c.others, "The application wrote a new summary, with a call of "+count(summary.Call.Tokens(), "token")+".")
	}
	c.cache, c.cacheBreak = prefixSentence(changes), changes.Break
	if usage := turnAt(turn).After.Transcript[request.Message].Usage; usage.CachedTokens > 0 {
		c.cache += " The provider reports " + count(usage.CachedTokens, "token") + " served from its cache."
	}
	return c
}

// isUnseen takes a prompt of the turn, or of an earlier one.
func isUnseen(t *memory.Turn, p memory.Prompt) bool { return t.After.Transcript[p.Answer()].Unseen }

func prefixSentence(c inspection.Changes) string {
	shared, part := count(c.SharedTokens, "token"), strings.ToLower(partName(c.Break.Part))
	switch {
	case c.Break == memory.Piece{}:
		return "The prefix is unbroken: it starts with all " + shared + " of the request before."
	case c.SharedTokens == 0:
		return "The cached prefix broke at the very start, in the " + part + "."
	}
	return "The cached prefix broke in the " + part + ", after " + shared + "."
}

func (p Playground) changesOfRequest() requestChanges {
	if !p.showsRecorded() || p.turn() == nil {
		return requestChanges{}
	}
	return changesOfRequest(p.turnAt, p.turnNumber(), p.requestNumber())
}

// noChanges says why there is nothing to list.
func (p Playground) noChanges(c requestChanges) string {
	switch {
	case isUnseen(p.turn(), p.turn().RequestPrompt(p.request())):
		return "This request was not seen."
	case c.cache == "":
		return "No request was seen just before this one."
	}
	return "No message left the prompt, and none was rewritten."
}

// lostNeedTag marks an answer that used a value which its prompt lacked. It is empty for any other.
func (p Playground) lostNeedTag(answer int) string {
	if values := p.Losses.WhenNeeded[answer]; values != nil {
		return "lost need: " + excerpt(strings.Join(values, ", "), 60)
	}
	return ""
}

// mostLostValues keeps the panel short.
const mostLostValues = 12

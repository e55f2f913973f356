package views

import (
	"slices"
	"strings"

	"memplay/memory"
)

// showsRecorded reports whether the prompts on show are those that a watched application sent.
func (p Playground) showsRecorded() bool { return p.Chat.Settings.IsRecorded() }

// Sent is the watched application's prompt that is on show. It is nil if that was not seen, and in any other view.
func (p Playground) Sent() *memory.SentPrompt {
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
	all   []*memory.Message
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
	before, found := promptBefore(turnAt, turn, n)
	if !found || before.Memory.Sent() == nil || now.Memory.Sent() == nil {
		return c
	}
	c.messages = messageChangesBetween(before, now)
	for _, part := range []memory.Part{memory.PartSchemas, memory.PartInstructions, memory.PartAdded} {
		if textOf(piecesByPart(before)[part]) != textOf(piecesByPart(now)[part]) {
			c.others = append(c.others, "Changed: "+strings.ToLower(partName(part))+".")
		}
	}
	if request.Fold != nil {
		c.others = append(c.others, "The application wrote a new summary, with a call of "+count(request.Fold.Call.Tokens(), "token")+".")
	}
	c.compareStarts(before, now)
	if usage := request.Call.Usage; usage.CachedTokens > 0 {
		c.cache += " The provider reports " + count(usage.CachedTokens, "token") + " served from its cache."
	}
	return c
}

// messageChangesBetween finds the messages that left the prompt, came back, or are sent in another form.
func messageChangesBetween(before, now memory.Prompt) []changedMessages {
	var left, back, cleared, rewritten []*memory.Message
	for i, said := range now.Memory.Transcript {
		then, sent := before.AsSent(i), now.AsSent(i)
		if i >= len(before.Memory.Transcript) {
			then = said
		}
		switch {
		case sent == nil && then != nil:
			left = append(left, said)
		case sent == nil:
		case then == nil:
			back = append(back, said)
		case sent.Readable() == then.Readable():
		case said.Role == memory.Tool:
			cleared = append(cleared, said)
		default:
			rewritten = append(rewritten, said)
		}
	}
	return slices.DeleteFunc([]changedMessages{
		{label: "Left the prompt", all: left}, {label: "Came back", all: back},
		{label: "Cleared or shortened", all: cleared}, {label: "Rewritten", all: rewritten},
	}, func(c changedMessages) bool { return c.all == nil })
}

func (c *requestChanges) compareStarts(before, now memory.Prompt) {
	old, shared := slices.Collect(before.Pieces()), 0
	for i, piece := range slices.Collect(now.Pieces()) {
		switch {
		case old[i].Part == memory.PartFraming:
			c.cache = "It starts with the whole of the request before, so a provider's cache can serve " + count(shared, "token") + " of it."
			return
		case piece.Opens != old[i].Opens || piece.Text != old[i].Text:
			c.cacheBreak = piece
			c.cache = "The cached prefix broke in the " + strings.ToLower(partName(piece.Part)) + ", after " + count(shared, "token") + "."
			if shared == 0 {
				c.cache = "The cached prefix broke at the very start, in the " + strings.ToLower(partName(piece.Part)) + "."
			}
			return
		}
		shared += piece.Tokens
	}
}

func (p Playground) changesOfRequest() requestChanges {
	if p.Sent() == nil {
		return requestChanges{}
	}
	return changesOfRequest(p.turnAt, p.turnNumber(), p.requestNumber())
}

// noChanges says why there is nothing to list.
func (p Playground) noChanges(c requestChanges) string {
	switch {
	case p.Sent() == nil:
		return "This request was not seen."
	case c.cache == "":
		return "No request was seen just before this one."
	}
	return "No message left the prompt, and none was rewritten."
}

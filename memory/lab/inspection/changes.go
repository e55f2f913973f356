// Package inspection works out what the pages show of a chat or a replay: where its facts are, why one was lost,
// and how a request differs from the one before.
package inspection

import (
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
)

// Changes is how a request differs from the one before.
type Changes struct {
	// These are the conversation's messages, as they were said. Cleared has the tools' results that were rewritten.
	Left, Back, Cleared, Rewritten []*conversation.Message
	// Parts names those of the application's own whose text has changed.
	Parts []memory.Part
	// SharedTokens is the size of the start that both have. Break is the piece after that, or the zero value if
	// the request starts with all of the one before.
	SharedTokens int
	Break        memory.Piece
}

// Between compares a prompt with that of the request before it.
func Between(before, now memory.Prompt) (c Changes) {
	c.compareMessages(before, now)
	old, pieces := slices.Collect(before.Pieces()), slices.Collect(now.Pieces())
	for _, part := range []memory.Part{memory.PartSchemas, memory.PartInstructions, memory.PartAdded} {
		if !slices.Equal(textsIn(old, part), textsIn(pieces, part)) {
			c.Parts = append(c.Parts, part)
		}
	}
	for i := 0; old[i].Part != memory.PartFraming; i++ { // every prompt ends with its framing
		if pieces[i].Opens != old[i].Opens || pieces[i].Text != old[i].Text {
			c.Break = pieces[i]
			break
		}
		c.SharedTokens += pieces[i].Tokens
	}
	return c
}

func textsIn(pieces []memory.Piece, part memory.Part) (texts []string) {
	for _, piece := range pieces {
		if piece.Part == part {
			texts = append(texts, piece.Text)
		}
	}
	return texts
}

func (c *Changes) compareMessages(before, now memory.Prompt) {
	for i, said := range now.Memory.Transcript {
		then, sent := said, now.AsSent(i)
		if i < len(before.Memory.Transcript) {
			then = before.AsSent(i)
		}
		switch {
		case sent == nil && then != nil:
			c.Left = append(c.Left, said)
		case sent == nil:
		case then == nil:
			c.Back = append(c.Back, said)
		case sent.Readable() == then.Readable(), sent == said.WithContext:
		case said.Role == conversation.Tool:
			c.Cleared = append(c.Cleared, said)
		default:
			c.Rewritten = append(c.Rewritten, said)
		}
	}
}

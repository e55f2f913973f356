package conversation

import (
	"sort"
	"strings"
)

// This file alone knows where turns start and end. Turns count from 1, and the indexes of messages from 0.

// messagesPerPlainTurn is a user's message and its reply.
const messagesPerPlainTurn = 2

// turnPlace says where a message stands in its turn. The zero value fits every message of a conversation of plain turns.
type turnPlace struct {
	// surplus is how many more messages come before it than would in such a conversation.
	surplus int
	// midTurn is true if the message neither starts nor ends its turn.
	midTurn bool
}

// placeInTurn is the place of message i of a turn that has size messages, from the index start on.
func placeInTurn(turn, start, i, size int) turnPlace {
	plainIndex := (turn-1)*messagesPerPlainTurn + min(i, 1)
	return turnPlace{surplus: start + i - plainIndex, midTurn: i > 0 && i < size-1}
}

// plainIndex is the index that a message would have if every turn were plain. Past the end, turns are taken to be plain.
func (t Transcript) plainIndex(index int) int {
	switch {
	case index < len(t):
		return index - t[index].place.surplus
	case len(t) == 0:
		return index
	case t[len(t)-1].place.midTurn:
		return index - t[len(t)-1].place.surplus - 1
	}
	return index - t[len(t)-1].place.surplus
}

// Turns is the number of turns.
func (t Transcript) Turns() int { return t.TurnsBefore(len(t)) }

// Start is the index of a turn's first message.
func (t Transcript) Start(turn int) int { return t.End(turn - 1) }

// End is the index after a turn's last message. For turn 0 it is 0.
func (t Transcript) End(turn int) int {
	plainEnd := turn * messagesPerPlainTurn
	if lacking := plainEnd - t.plainIndex(len(t)); lacking >= 0 || t.plainIndex(len(t)) == len(t) {
		return len(t) + lacking
	}
	return sort.Search(len(t), func(i int) bool { return t.plainIndex(i) >= plainEnd })
}

// UpTo is the transcript as it was after a turn.
func (t Transcript) UpTo(turn int) Transcript { return t[:t.End(turn)] }

// Input is the user's message in a turn.
func (t Transcript) Input(turn int) *Message { return t[t.Start(turn)] }

// Reply is the assistant's last message in a turn, or an empty one if it has none.
func (t Transcript) Reply(turn int) *Message {
	if i := t.lastAnswerIn(turn); t[i].Role == Assistant {
		return t[i]
	}
	return NewMessage(Assistant, "")
}

// lastAnswerIn is the index of a turn's last message that is no tool's result.
func (t Transcript) lastAnswerIn(turn int) int { return t.BackToCall(t.End(turn) - 1) }

// Turn returns the messages of a turn.
func (t Transcript) Turn(turn int) []*Message { return t[t.Start(turn):t.End(turn)] }

// ReplyText joins all that the assistant said in a turn.
func (t Transcript) ReplyText(turn int) string {
	messages := t.Turn(turn)
	if len(messages) == messagesPerPlainTurn {
		return t.Reply(turn).Content
	}
	var texts []string
	for _, m := range messages {
		if m.Role == Assistant && strings.TrimSpace(m.Content) != "" {
			texts = append(texts, m.Content)
		}
	}
	return strings.Join(texts, "\n\n")
}

// isUnanswered reports whether a turn is the last, and has only an empty reply.
func (t Transcript) isUnanswered(turn int) bool {
	from, to := t.Start(turn), t.End(turn)
	return to == len(t) && to-from == messagesPerPlainTurn && t[to-1].isBlank()
}

// AnswersIn lists the indexes of a turn's assistant messages, each of which answered a request.
func (t Transcript) AnswersIn(turn int) (indexes []int) {
	if t.isUnanswered(turn) {
		return nil
	}
	for i, to := t.Start(turn)+1, t.End(turn); i < to; i++ {
		if t[i].Role == Assistant {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// RequestAt gives the turn of the message with an index, and the number in that turn of the request that it answers.
// The number counts from 1, and is 0 if the message answers none.
func (t Transcript) RequestAt(index int) (turn, number int) {
	if index < 0 || index >= len(t) {
		return 0, 0
	}
	turn = t.TurnOf(index)
	if t[index].Role != Assistant || t.isUnanswered(turn) {
		return turn, 0
	}
	start := t.Start(turn)
	return turn, index - start - (t.ResultsBefore(index) - t.ResultsBefore(start))
}

// AnswersRequest reports whether the index is that of an assistant's message which a model was asked for.
func (t Transcript) AnswersRequest(index int) bool {
	_, number := t.RequestAt(index)
	return number > 0
}

// OpensWithoutInput reports whether the assistant spoke first. The first turn then has an empty input, which no application would send.
func (t Transcript) OpensWithoutInput() bool { return len(t) > 0 && t[0].isBlank() }

// Requests counts the assistant's messages, each of which answers one request.
func (t Transcript) Requests() int { return len(t) - t.Turns() - t.ResultsBefore(len(t)) }

// TurnOf is the turn that holds the message with an index.
func (t Transcript) TurnOf(index int) int { return t.TurnsBefore(index) + 1 }

// TurnsBefore counts the turns that end at or before an index.
func (t Transcript) TurnsBefore(index int) int { return t.plainIndex(index) / messagesPerPlainTurn }

// TurnsBegunBefore also counts a turn that the index cuts through.
func (t Transcript) TurnsBegunBefore(index int) int {
	if t.StartsTurn(index) {
		return t.TurnsBefore(index)
	}
	return t.TurnOf(index)
}

// NextEnd is the index after the turn that holds the message with the given index.
func (t Transcript) NextEnd(index int) int { return t.End(t.TurnOf(index)) }

// TurnsFrom counts the whole turns from an index on.
func (t Transcript) TurnsFrom(index int) int { return t.Turns() - t.TurnsBegunBefore(index) }

// StartsTurn reports whether a turn starts at the index, or would after the last.
func (t Transcript) StartsTurn(index int) bool { return t.plainIndex(index)%messagesPerPlainTurn == 0 }

// StartOfLast is the index at which the last n turns start, or 0 if there are fewer.
func (t Transcript) StartOfLast(n int) int { return t.End(max(0, t.Turns()-n)) }

// NextInput is the index of the first user's message from an index on, or the length of t if there is none.
func (t Transcript) NextInput(index int) int { return min(len(t), t.End(t.TurnsBegunBefore(index))) }

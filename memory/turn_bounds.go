package memory

// This file alone knows where turns start and end. Turns count from 1, and the indexes of messages from 0.

// messagesPerTurn is a user's message and its reply.
const messagesPerTurn = 2

// Turns is the number of turns.
func (t Transcript) Turns() int { return t.TurnsBefore(len(t)) }

// Start is the index of a turn's first message.
func (t Transcript) Start(turn int) int { return t.End(turn - 1) }

// End is the index after a turn's last message. For turn 0 it is 0.
func (t Transcript) End(turn int) int { return turn * messagesPerTurn }

// UpTo is the transcript as it was after a turn.
func (t Transcript) UpTo(turn int) Transcript { return t[:t.End(turn)] }

// Input is the user's message in a turn.
func (t Transcript) Input(turn int) *Message { return t[t.Start(turn)] }

// Reply is the message that ends a turn.
func (t Transcript) Reply(turn int) *Message { return t[t.End(turn)-1] }

// TurnOf is the turn that holds the message with an index.
func (t Transcript) TurnOf(index int) int { return t.TurnsBefore(index) + 1 }

// TurnsBefore counts the turns that end at or before an index.
func (t Transcript) TurnsBefore(index int) int { return turnEndingAt(index) }

// TurnsBegunBefore also counts a turn that the index cuts through.
func (t Transcript) TurnsBegunBefore(index int) int {
	if t.startsTurn(index) {
		return t.TurnsBefore(index)
	}
	return t.TurnOf(index)
}

// NextEnd is the index after the turn that holds the message with the given index.
func (t Transcript) NextEnd(index int) int { return t.End(t.TurnOf(index)) }

// TurnsFrom counts the whole turns from an index on.
func (t Transcript) TurnsFrom(index int) int { return t.Turns() - t.TurnsBegunBefore(index) }

// startsTurn reports whether a turn starts at the index, or would after the last.
func (t Transcript) startsTurn(index int) bool { return index == t.End(t.TurnsBefore(index)) }

// startOfLast is the index at which the last n turns start, or 0 if there are fewer.
func (t Transcript) startOfLast(n int) int { return t.End(max(0, t.Turns()-n)) }

// Notes and Recall are stored without their transcript, so they find a turn's messages by its number alone.

func turnEndingAt(index int) int { return index / messagesPerTurn }

func messagesOfTurn(turn int) (from, to int) {
	return (turn - 1) * messagesPerTurn, turn * messagesPerTurn
}

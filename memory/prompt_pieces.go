package memory

func (p Prompt) messagePiece(part Part, msg *Message) Piece {
	s := p.Memory.Settings
	if p.isText() {
		return linePiece(part, msg, s)
	}
	return Piece{Part: part, Opens: msg.Role, Text: msg.sent(), Tokens: p.tokensOf(msg), Overhead: s.Counting.envelope(), Message: msg}
}

// pieceOf is the piece of a message of Memory's transcript, which the prompt must hold.
func (p Prompt) pieceOf(index int) Piece {
	within := p.Memory.PartOf(index)
	if within == PartWindow && index == p.inputAt {
		within = PartInput
	} else if within == PartWindow && index > p.inputAt {
		within = PartSteps
	}
	sent, part := p.sentAt(index), within
	switch {
	case sent.Role == Tool && sent != p.Memory.Transcript[index]:
		part = PartCleared
	case sent.Role == Tool:
		part = PartResults
	case sent.UsesTools():
		part = PartCalls
	}
	piece := p.messagePiece(part, sent)
	piece.Within = within
	return piece
}

// tokensOf is the tokens of a message's piece.
func (p Prompt) tokensOf(msg *Message) int {
	s := p.Memory.Settings
	if p.isText() {
		return msg.count(s.Encoding, line)
	}
	return p.sentTokens(msg) + s.Counting.envelope()
}

func linePiece(part Part, msg *Message, s *Settings) Piece {
	return Piece{Part: part, Text: msg.line(), Tokens: msg.count(s.Encoding, line), Message: msg}
}

// stepPieces has the agent's output as its own message, and each observation as the user's.
func (p Prompt) stepPieces() (pieces []Piece) {
	s := p.Memory.Settings
	for _, step := range p.Steps {
		pieces = append(pieces, Piece{Opens: Assistant, Text: step.Output}, Piece{Opens: User, Text: observationLabel + step.Observation})
	}
	for i := range pieces {
		piece := &pieces[i]
		switch {
		case !p.isText():
			piece.Overhead = s.Counting.envelope()
		case piece.Opens == Assistant:
			*piece = Piece{Text: piece.withRole() + "\n"}
		default:
			*piece = Piece{Text: piece.Text + "\n"}
		}
		piece.Part, piece.Tokens = PartSteps, s.Encoding.CountLines(piece.Text)+piece.Overhead
	}
	return pieces
}

func (p Prompt) sentTokens(msg *Message) int {
	enc := p.Memory.Settings.Encoding
	if msg.blank() {
		return enc.CountLines(blankText)
	}
	return msg.count(enc, bare)
}

// tokensFrom is the sum of the message pieces from an index on, with nothing cleared, in constant time.
func (p Prompt) tokensFrom(from int) int {
	t, s := p.Memory.Transcript, p.Memory.Settings
	if p.isText() {
		return t.tokensFrom(from, s.Encoding, line)
	}
	total := t.tokensFrom(from, s.Encoding, bare) + (len(t)-from)*s.Counting.envelope()
	if blanks := t.blanks(len(t)) - t.blanks(from); blanks > 0 {
		total += blanks * s.Encoding.CountLines(blankText)
	}
	return total
}

func (p Prompt) framing() Piece {
	s := p.Memory.Settings
	if !p.isText() {
		return Piece{Part: PartFraming, Tokens: replyPrimer, Overhead: replyPrimer}
	}
	piece := Piece{Part: PartFraming, Text: replyCue}
	if s.Counting != CountPlain {
		piece.Overhead = s.Counting.envelope() + replyPrimer
	}
	piece.Tokens = s.Encoding.CountLines(replyCue) + piece.Overhead
	return piece
}

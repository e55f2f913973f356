package memory

import "strings"

// Each piece is counted with the line break that ends it, and the next starts with a letter.
// No token spans such a join, so the parts add up to the count of the whole.

// systemPieces returns the system message, and the index of the first message that follows it.
func (p Prompt) systemPieces() (pieces []Piece, first int) {
	m, s := p.Memory, p.Memory.Settings
	if strings.TrimSpace(s.Instructions) != "" {
		pieces = append(pieces, Piece{Part: PartInstructions, Text: s.Instructions})
	}
	if m.Summary.Text != "" {
		pieces = append(pieces, Piece{Part: PartSummary, Text: summaryLabel + m.Summary.Text})
	}
	// Strict providers refuse a conversation that opens with the AI, so that message is quoted.
	if first = m.PendingStart; first%2 == 1 && !p.isText() {
		pieces = append(pieces, Piece{Part: p.partOf(first), Text: quotedLabel, Message: m.Transcript[first]})
		first++
	}

	for i := range pieces {
		piece := &pieces[i]
		switch {
		case i < len(pieces)-1:
			piece.Text += "\n\n"
		case p.isText():
			piece.Text += "\n"
		}
		switch {
		case i == 0 && p.isText():
			piece.Text = System.Label() + ": " + piece.Text
		case i == 0:
			piece.Opens, piece.Overhead = System, s.Counting.envelope()
		}
		piece.Tokens = s.Encoding.CountLines(piece.Text) + piece.Overhead
		if quoted := piece.Message; quoted != nil {
			piece.Text += quoted.sent()
			piece.Tokens += p.sentTokens(quoted)
		}
	}
	return pieces, first
}

func (p Prompt) messagePiece(part Part, msg *Message) Piece {
	s := p.Memory.Settings
	if p.isText() {
		return Piece{Part: part, Text: msg.text(line), Tokens: msg.count(s.Encoding, line), Message: msg}
	}
	envelope := s.Counting.envelope()
	return Piece{Part: part, Opens: msg.Role, Text: msg.sent(), Tokens: p.sentTokens(msg) + envelope, Overhead: envelope, Message: msg}
}

func (p Prompt) sentTokens(msg *Message) int {
	enc := p.Memory.Settings.Encoding
	if msg.blank() {
		return enc.CountLines(blankText)
	}
	return msg.count(enc, bare)
}

// tokensFrom is the sum of the message pieces from an index on, in constant time.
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

package memory

import (
	"cmp"
	"iter"
	"strings"

	"memplay/memory/conversation"
)

// Piece is a stretch of a prompt that belongs to one part.
type Piece struct {
	Part Part
	// Opens is the role of the chat message that starts here, or empty if the piece continues one.
	Opens conversation.Role
	// Within is the stretch of the prompt that a call or a result stands in, such as the window. For other pieces it is Part.
	Within Part
	// Text is exactly what is sent, with any label and separator. Calls, which the chat format sends apart, follow it as lines.
	Text string
	// Tokens counts Text and Overhead, the tokens that the provider adds for it.
	Tokens, Overhead int
	// Message is the message that Text carries, if it carries one.
	Message *conversation.Message
	// ShortenedFrom is the index of the result that Message stands for, if it is not that result as it was said. Otherwise it is 0.
	ShortenedFrom int

	// quotes is set in a piece that stands for the lines of some messages, so that counting many takes no longer than counting one.
	// Prompt.Pieces yields those lines in its place.
	quotes Span
}

func (p Piece) isQuotes() bool { return p.quotes != Span{} }

func (p Piece) endsLine() bool { return p.isQuotes() || strings.HasSuffix(p.Text, "\n") }

// withRole is Text, after the name of the role if the piece opens a chat message.
func (p Piece) withRole() string {
	if p.Opens == "" {
		return p.Text
	}
	return p.Opens.Label() + ": " + p.Text
}

// Pieces yields the whole prompt in order. Their tokens add up to Parts.
func (p Prompt) Pieces() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		goesOn := true
		give := func(piece Piece) {
			piece.Within = cmp.Or(piece.Within, piece.Part)
			goesOn = goesOn && yield(piece)
		}
		giveExpanded := func(piece Piece) {
			if !piece.isQuotes() {
				give(piece)
			}
			for i := piece.quotes.From; i < piece.quotes.To && goesOn; i++ {
				give(linePiece(piece.Part, p.Memory.Transcript[i], p.Memory.Settings))
			}
		}
		p.walk(giveExpanded, func(s conversation.Stretch) {
			for i := s.From; i < s.To && goesOn; i++ {
				give(p.pieceOf(s, i))
			}
		})
		give(p.framing())
	}
}

// walk goes through all but the framing in order. It gives messages each range of the conversation, and piece everything else.
func (p *Prompt) walk(piece func(Piece), messages func(conversation.Stretch)) {
	each := func(pieces []Piece) {
		for _, next := range pieces {
			piece(next)
		}
	}
	each(p.opening)
	isOpening := true
	for _, s := range p.Plan.Stretches {
		isOpening = isOpening && s.Text != nil && s.Text.Role == conversation.System
		switch {
		case s.IsAdded():
			each(p.addedPieces(s, isOpening))
		case s.To <= p.quotedTo:
		case s.Text != nil:
			piece(p.pieceOf(s, s.From))
		default:
			s.From = max(s.From, p.quotedTo)
			messages(s)
		}
	}
	if p.InputIsApart() {
		piece(p.messagePiece(PartInput, p.Input))
	}
	each(p.contextPieces())
	each(p.agentPieces())
}

func (p *Prompt) countParts() Parts {
	parts := make(Parts, 0, 8)
	p.walk(func(piece Piece) { parts.add(piece.Part, piece.Tokens) }, func(s conversation.Stretch) {
		for from := s.From; from < s.To; {
			part, to := p.within(s, from)
			sizes := p.Memory.Transcript.Sizes(from, to, p.Memory.Settings.measure(), s.Rewrite)
			parts.add(part, sizes.Plain)
			parts.add(PartCalls, sizes.Calls)
			parts.add(PartResults, sizes.Results)
			parts.add(PartCleared, sizes.Cleared)
			from = to
		}
	})
	parts.add(PartFraming, p.framing().Tokens)
	return parts
}

// within returns the part in which a stretch's message stands, and the index at which that part ends.
func (p *Prompt) within(s conversation.Stretch, index int) (part Part, end int) {
	switch {
	case s.Pending:
		return PartPending, s.To
	case index < p.inputAt:
		return PartWindow, min(s.To, p.inputAt)
	case index == p.inputAt:
		return PartInput, index + 1
	}
	return PartSteps, s.To
}

// pieceOf is the piece of one of a stretch's messages.
func (p *Prompt) pieceOf(s conversation.Stretch, index int) Piece {
	within, _ := p.within(s, index)
	sent, isCleared := p.sentIn(s, index)
	piece := p.messagePiece(partOf(sent, isCleared, within), sent)
	piece.Within = within
	if sent.Role == conversation.Tool && sent != p.Memory.Transcript[index] {
		piece.ShortenedFrom = index
	}
	return piece
}

// partOf is the part of a message that is sent, given the one that it has if it uses no tools.
func partOf(sent *conversation.Message, isCleared bool, plain Part) Part {
	switch {
	case isCleared:
		return PartCleared
	case sent.Role == conversation.Tool:
		return PartResults
	case sent.UsesTools():
		return PartCalls
	}
	return plain
}

func (p *Prompt) messagePiece(part Part, m *conversation.Message) Piece {
	s := p.Memory.Settings
	if p.isText() {
		return linePiece(part, m, s)
	}
	return Piece{Part: part, Opens: m.Role, Text: m.SentText(), Tokens: s.measure().Of(m), Overhead: s.Counting.Envelope(), Message: m}
}

func linePiece(part Part, m *conversation.Message, s *Settings) Piece {
	return Piece{Part: part, Text: m.AsLine(), Tokens: m.Count(s.Encoding, conversation.Line), Message: m}
}

// agentPieces has the agent's output as its own message, and each observation as the user's.
func (p *Prompt) agentPieces() (pieces []Piece) {
	s := p.Memory.Settings
	for _, step := range p.AgentSteps {
		pieces = append(pieces, Piece{Opens: conversation.Assistant, Text: step.Output}, Piece{Opens: conversation.User, Text: observationLabel + step.Observation})
	}
	for i := range pieces {
		piece := &pieces[i]
		switch {
		case !p.isText():
			piece.Overhead = s.Counting.Envelope()
		case piece.Opens == conversation.Assistant:
			*piece = Piece{Text: piece.withRole() + "\n"}
		default:
			*piece = Piece{Text: piece.Text + "\n"}
		}
		piece.Part, piece.Tokens = PartSteps, s.Encoding.CountLines(piece.Text)+piece.Overhead
	}
	return pieces
}

func (p *Prompt) framing() Piece {
	s := p.Memory.Settings
	if !p.isText() {
		return Piece{Part: PartFraming, Tokens: replyPrimer, Overhead: replyPrimer}
	}
	piece := Piece{Part: PartFraming, Text: replyCue}
	if s.Counting != CountPlain {
		piece.Overhead = s.Counting.Envelope() + replyPrimer
	}
	piece.Tokens = s.Encoding.CountLines(replyCue) + piece.Overhead
	return piece
}

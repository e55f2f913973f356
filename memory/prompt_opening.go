package memory

import (
	"slices"
	"strings"

	"memplay/memory/conversation"
)

// Stored turns refer to these labels, so changing one rewrites the prompts of past turns.
const (
	quotedLabel  = "Your last message before the ones that follow:\n"
	schemasLabel = "Tools:\n"
	// openingText stands before a window that starts with a tool call, which cannot be quoted.
	openingText = "(The start of this conversation is left out.)"
	replyCue    = "AI:"
	humanLine   = "\nHuman:"
)

// Each piece is counted with the line break that ends it, and the next starts with a letter.
// No token spans such a join, so the parts add up to the count of the whole.

// openingPieces returns all that comes before the plan's stretches, and the index after any message that it quotes from them.
func (p *Prompt) openingPieces() (pieces []Piece, quotedTo int) {
	s, t := p.Memory.Settings, p.Memory.Transcript
	// A plain message of the AI's that would come first is quoted instead.
	first, needsUser := p.needsUserBefore(0)
	var quoted *conversation.Message
	if needsUser && !t[first].UsesTools() {
		quoted, quotedTo = t[first], first+1
	}
	pieces = p.systemPieces(quoted, p.Plan.Place(first).Part())
	if tools := p.Plan.Tools; tools != "" {
		pieces = slices.Insert(pieces, 0, Piece{Part: PartSchemas, Text: tools, Tokens: s.Encoding.CountLines(tools)})
	}
	addUserText := func(part Part, text string) {
		envelope := s.Counting.Envelope()
		pieces = append(pieces, Piece{Part: part, Opens: conversation.User, Text: text, Tokens: s.Encoding.CountLines(text) + envelope, Overhead: envelope})
	}
	for _, section := range p.Plan.Sections {
		if section.AsMessage {
			addUserText(section.Part, section.writtenText())
		}
	}
	if next, needsUser := p.needsUserBefore(quotedTo); needsUser {
		addUserText(p.Plan.Place(next).Part(), openingText)
	}
	return pieces, quotedTo
}

// needsUserBefore finds the first message that is sent from an index on, and reports whether a strict provider would refuse it as the first.
func (p *Prompt) needsUserBefore(from int) (first int, needsUser bool) {
	first, isSent := p.Plan.firstSentFrom(from)
	return first, isSent && !p.isText() && !p.Memory.AsApplication && !p.Memory.Transcript.StartsTurn(first)
}

// Part is the one that holds a message which is sent from this place.
func (p Place) Part() Part {
	if p == Pending {
		return PartPending
	}
	return PartWindow
}

// systemPieces returns the system message. It ends with quoted in a part, unless quoted is nil.
func (p *Prompt) systemPieces(quoted *conversation.Message, quotedIn Part) (pieces []Piece) {
	size := 2 + len(p.Plan.Sections) // enough for what openingPieces adds too
	for _, section := range p.Plan.Sections {
		size += len(section.Quotes)
	}
	pieces = make([]Piece, 0, size)
	// A piece that does not end with a line break is parted from the next by an empty line.
	add := func(part Part, text string) {
		if n := len(pieces); n > 0 && !pieces[n-1].endsLine() {
			pieces[n-1].Text += "\n\n"
		}
		pieces = append(pieces, Piece{Part: part, Text: text})
	}
	for _, section := range p.Plan.Sections {
		if section.AsMessage {
			continue
		}
		add(section.Part, section.writtenText())
		for _, span := range section.Quotes {
			size := p.Memory.Transcript[:span.To].TokensFrom(span.From, p.Memory.Settings.Encoding, conversation.Line)
			pieces = append(pieces, Piece{Part: section.Part, Tokens: size, quotes: span})
		}
	}
	if quoted != nil {
		add(quotedIn, quotedLabel)
	}
	if len(pieces) > 0 {
		p.finishSystem(pieces, quoted)
	}
	return pieces
}

// writtenText is the heading and the lines. Those end with a line break only if quoted messages follow.
func (s Section) writtenText() string {
	text := s.Heading + strings.Join(s.Lines, "\n")
	if len(s.Lines) > 0 && len(s.Quotes) > 0 {
		text += "\n"
	}
	return text
}

// finishSystem opens and closes the system message, and counts its pieces. The last is the heading of quoted, if that is set.
func (p *Prompt) finishSystem(pieces []Piece, quoted *conversation.Message) {
	s, first, last := p.Memory.Settings, &pieces[0], &pieces[len(pieces)-1]
	if p.isText() {
		first.Text = conversation.System.Label() + ": " + first.Text
		if !last.endsLine() {
			last.Text += "\n"
		}
	} else {
		first.Opens, first.Overhead = conversation.System, s.Counting.Envelope()
	}
	for i := range pieces {
		if piece := &pieces[i]; !piece.isQuotes() {
			piece.Tokens = s.Encoding.CountLines(piece.Text) + piece.Overhead
		}
	}
	if quoted != nil {
		last.Message = quoted
		last.Text += quoted.SentText()
		last.Tokens += s.measure().Of(quoted) - s.Counting.Envelope()
	}
}

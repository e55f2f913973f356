package memory

import (
	"slices"
	"strings"
)

// Each piece is counted with the line break that ends it, and the next starts with a letter.
// No token spans such a join, so the parts add up to the count of the whole.

// openingPieces returns all that comes before the messages which are sent as the transcript has them, and the index of the first of those.
func (p Prompt) openingPieces() (pieces []Piece, first int) {
	m, s, t := p.Memory, p.Memory.Settings, p.Memory.Transcript
	pieces, first = p.systemPieces()
	if tools := p.Tools(); tools != "" {
		pieces = slices.Insert(pieces, 0, Piece{Part: PartSchemas, Text: tools, Tokens: s.Encoding.CountLines(tools)})
	}
	addUserText := func(part Part, text string) {
		envelope := s.Counting.envelope()
		pieces = append(pieces, Piece{Part: part, Opens: User, Text: text, Tokens: s.Encoding.CountLines(text) + envelope, Overhead: envelope})
	}
	if m.Summary.Text != "" && p.sendsSummaryAsMessage() {
		label := summaryMessageLabel
		if s.IsRecorded() { // the application's own words are in the text
			label = ""
		}
		addUserText(PartSummary, label+m.Summary.Text)
	}
	if p.needsUserFirst() && !t.startsTurn(first) {
		addUserText(m.PartOf(first), openingText)
	}
	for _, sent := range p.cutGroup {
		if sent != nil {
			pieces = append(pieces, p.pieceOf(first))
		}
		first++
	}
	return pieces, first
}

// isAnApplications reports whether the prompt is laid out as a library or a recorded application has it, and not in our own way.
func (p Prompt) isAnApplications() bool {
	return p.Memory.Strategy().ByRules || p.Memory.Settings.IsRecorded()
}

func (p Prompt) sendsSummaryAsMessage() bool { return !p.isText() && p.isAnApplications() }

// needsUserFirst reports whether the messages must start with the user's, as strict providers demand.
func (p Prompt) needsUserFirst() bool { return !p.isText() && !p.isAnApplications() }

// systemPieces returns the system message, and the index of the first message that follows it.
func (p Prompt) systemPieces() (pieces []Piece, first int) {
	m, s := p.Memory, p.Memory.Settings
	size := 8 // enough for what openingPieces adds too
	for _, section := range p.Sections {
		size += len(section.Messages)
	}
	pieces = make([]Piece, 0, size)
	// A piece that does not end with a line break is parted from the next by an empty line.
	add := func(part Part, text string) {
		if n := len(pieces); n > 0 && !strings.HasSuffix(pieces[n-1].Text, "\n") {
			pieces[n-1].Text += "\n\n"
		}
		pieces = append(pieces, Piece{Part: part, Text: text})
	}
	if s.hasInstructions() {
		add(PartInstructions, s.Instructions)
	}
	if s.ToolSchemas != "" && p.isText() {
		add(PartSchemas, schemasLabel+s.ToolSchemas)
	}
	if s.Agent {
		add(PartTools, agentDirective)
	}
	if m.AsksForSummary() {
		add(PartInline, s.inlineDirective())
	}
	if m.Summary.Text != "" && !p.sendsSummaryAsMessage() {
		add(PartSummary, summaryLabel+m.Summary.Text)
	}
	for _, section := range slices.Backward(p.Sections) {
		part := section.Layer.Part
		add(part, section.Layer.heading+section.writtenText())
		for _, i := range section.Messages {
			pieces = append(pieces, linePiece(part, m.Transcript[i], s))
		}
	}
	// A plain message of the AI's that would come first is quoted instead.
	var quoted *Message
	first = m.PendingStart
	if p.needsUserFirst() && !m.Transcript.startsTurn(first) && !m.Transcript[first].UsesTools() {
		add(m.PartOf(first), quotedLabel)
		quoted, first = m.Transcript[first], first+1
	}
	if len(pieces) > 0 {
		p.finishSystem(pieces, quoted)
	}
	return pieces, first
}

// writtenText joins the lines. It ends with a line break only if quoted messages follow it.
func (c Content) writtenText() string {
	text := strings.Join(c.Lines, "\n")
	if len(c.Lines) > 0 && len(c.Messages) > 0 {
		text += "\n"
	}
	return text
}

// finishSystem opens and closes the system message, and counts its pieces. The last is the heading of quoted, if that is set.
func (p Prompt) finishSystem(pieces []Piece, quoted *Message) {
	s, first, last := p.Memory.Settings, &pieces[0], &pieces[len(pieces)-1]
	if p.isText() {
		first.Text = System.Label() + ": " + first.Text
		last.Text = strings.TrimSuffix(last.Text, "\n") + "\n"
	} else {
		first.Opens, first.Overhead = System, s.Counting.envelope()
	}
	for i := range pieces {
		if piece := &pieces[i]; piece.Message == nil {
			piece.Tokens = s.Encoding.CountLines(piece.Text) + piece.Overhead
		}
	}
	if quoted != nil {
		last.Message = quoted
		last.Text += quoted.sent()
		last.Tokens += p.sentTokens(quoted)
	}
}

func (s *Settings) hasInstructions() bool { return strings.TrimSpace(s.Instructions) != "" }

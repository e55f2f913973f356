package memory

import (
	"iter"
	"slices"
	"strings"
)

// Stored turns refer to these labels, so changing one rewrites the prompts of past turns.
const (
	summaryLabel = "Summary of the conversation so far:\n"
	quotedLabel  = "Your last message before the ones that follow:\n"
	replyCue     = "AI:"
	humanLine    = "\nHuman:"
)

// ChatMessage is a message as a provider receives it.
type ChatMessage struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
}

// Piece is a stretch of a prompt that belongs to one part.
type Piece struct {
	Part Part
	// Opens is the role of the chat message that starts here, or empty if the piece continues one.
	Opens Role
	// Text is exactly what is sent, with any label and separator.
	Text string
	// Tokens counts Text and Overhead, the tokens that the provider adds for it.
	Tokens, Overhead int
	// Message is the message that Text carries, if it carries one.
	Message *Message
}

// Prompt is the one value that is counted, drawn and sent.
// Making one never walks the transcript: its text is built only on demand.
type Prompt struct {
	Memory Memory
	Input  *Message // nil in a preview of the next prompt
	Recall *Recall  // nil if the past was not searched
	Notes  []Note   // those that the prompt holds
	Steps  []Step
	Parts  Parts
	// Sections holds what each layer adds, in the order of Layers.
	Sections []Section

	system []Piece // everything before the conversation
	first  int     // index of the first message after system
}

// Preview is the next prompt, as far as it is known without its message.
func (m Memory) Preview() Prompt { return m.prompt(nil, nil, nil) }

func (m Memory) prompt(input *Message, recall *Recall, steps []Step) Prompt {
	p := Prompt{Memory: m, Input: input, Recall: recall, Notes: m.namedNotes(input), Steps: steps}
	p.Sections = p.sections()
	p.system, p.first = p.systemPieces()
	for _, piece := range append(slices.Clip(p.system), p.stepPieces()...) {
		*p.Parts.at(piece.Part) += piece.Tokens
	}
	inWindow := p.tokensFrom(max(p.first, m.WindowStart))
	p.Parts.Pending += p.tokensFrom(p.first) - inWindow
	p.Parts.Window += inWindow
	if input != nil {
		p.Parts.Input = p.messagePiece(PartInput, input).Tokens
	}
	p.Parts.Framing = p.framing().Tokens
	return p
}

// Pieces yields the whole prompt in order. Their tokens add up to Parts.
func (p Prompt) Pieces() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for _, piece := range p.system {
			if !yield(piece) {
				return
			}
		}
		for i := p.first; i < len(p.Memory.Transcript); i++ {
			if !yield(p.messagePiece(p.Memory.PartOf(i), p.Memory.Transcript[i])) {
				return
			}
		}
		if p.Input != nil && !yield(p.messagePiece(PartInput, p.Input)) {
			return
		}
		for _, piece := range append(p.stepPieces(), p.framing()) {
			if !yield(piece) {
				return
			}
		}
	}
}

// Messages is what the provider receives.
func (p Prompt) Messages() []ChatMessage {
	if p.isText() {
		return []ChatMessage{{Role: User, Content: p.Text()}}
	}
	var messages []ChatMessage
	for piece := range p.Pieces() {
		if piece.Opens != "" {
			messages = append(messages, ChatMessage{Role: piece.Opens, Content: piece.Text})
		} else if piece.Text != "" {
			messages[len(messages)-1].Content += piece.Text
		}
	}
	return messages
}

// Text is the prompt as one transcript. In the text format it is exactly what is sent.
func (p Prompt) Text() string {
	var b strings.Builder
	for piece := range p.Pieces() {
		if piece.Opens != "" && b.Len() > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(piece.withRole())
	}
	return b.String()
}

// withRole is Text, after the name of the role if the piece opens a chat message.
func (p Piece) withRole() string {
	if p.Opens == "" {
		return p.Text
	}
	return p.Opens.Label() + ": " + p.Text
}

// Sampling returns the parameters for the reply.
func (p Prompt) Sampling() Sampling {
	s := p.Memory.Settings
	sampling := Sampling{MaxTokens: s.MaxReply, Temperature: s.Temperature, TopP: s.TopP, TopK: s.TopK}
	if p.isText() {
		sampling.Stop = []string{humanLine}
	}
	if s.Agent {
		sampling.Stop = append(sampling.Stop, observationLine)
	}
	if p.Memory.AsksForSummary() {
		sampling.MaxTokens += 2 * s.SummaryLimit
	}
	return sampling
}

// fullHistory is the size that the prompt would have with every message, and no other memory.
func (p Prompt) fullHistory() int {
	s := p.Memory.Settings.WithoutLayers()
	s.Strategy = buffer.Name
	return Memory{Settings: &s, Transcript: p.Memory.Transcript}.prompt(p.Input, nil, p.Steps).Parts.Total()
}

func (p Prompt) isText() bool { return p.Memory.Settings.Format == FormatText }

// PartOf is the part that holds a message which is sent whole.
func (b Bounds) PartOf(index int) Part {
	if b.Place(index) == Pending {
		return PartPending
	}
	return PartWindow
}

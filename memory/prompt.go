package memory

import (
	"cmp"
	"iter"
	"strings"
)

// Stored turns refer to these labels, so changing one rewrites the prompts of past turns.
const (
	summaryLabel = "Summary of the conversation so far:\n"
	quotedLabel  = "Your last message before the ones that follow:\n"
	schemasLabel = "Tools:\n"
	// openingText stands before a window that starts with a tool call, which cannot be quoted.
	openingText = "(The start of this conversation is left out.)"
	// summaryMessageLabel is as long as LangChain's.
	summaryMessageLabel = "This summary stands for our earlier messages: \n\n"
	replyCue            = "AI:"
	humanLine           = "\nHuman:"
)

// ChatMessage is a message as a provider receives it.
type ChatMessage struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	ToolData
}

// Piece is a stretch of a prompt that belongs to one part.
type Piece struct {
	Part Part
	// Opens is the role of the chat message that starts here, or empty if the piece continues one.
	Opens Role
	// Within is the stretch of the prompt that a call or a result stands in, such as the window. For other pieces it is Part.
	Within Part
	// Text is exactly what is sent, with any label and separator. Calls, which the chat format sends apart, follow it as lines.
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

	system []Piece // everything before the messages that are sent as the transcript has them
	first  int     // index of the first message after system
	// inputAt is the index of Input. Memory's transcript ends there, unless it holds the turn so far.
	inputAt int
	// unrecorded is true if that transcript ends with a copy of Input, which is no message of the conversation.
	unrecorded bool
	// clearBefore is the index before which results are cleared.
	clearBefore int
	// cutGroup is the window's first call with its results, if some of its items are outside the window.
	cutGroup []*Message
}

// Preview is the next prompt, as far as it is known without its message.
func (m Memory) Preview() Prompt { return m.prompt(nil, nil, nil) }

func (m Memory) prompt(input *Message, recall *Recall, steps []Step) Prompt {
	p := m.uncountedPrompt(input, recall, steps)
	p.Parts = p.countParts()
	return p
}

// opening has the pieces before the window. Those of a recorded prompt are all that it has, so they are made only when they are needed.
func (p Prompt) opening() []Piece {
	if sent := p.Memory.Sent(); sent != nil {
		return p.recordedPieces(sent)
	}
	return p.system
}

func (m Memory) uncountedPrompt(input *Message, recall *Recall, steps []Step) Prompt {
	p := Prompt{Memory: m, Input: input, Recall: recall, Notes: m.namedNotes(input), Steps: steps}
	t := m.Transcript
	p.inputAt = t.End(t.Turns())
	if sent := m.Sent(); sent != nil {
		p.clearBefore, p.first = sent.clearedEnd(), sent.At
		return p
	}
	p.clearBefore = p.oldResultsEnd()
	if m.ItemsCut > 0 {
		p.cutGroup = t.withoutFirstItems(m.WindowStart, t.pastResults(m.WindowStart+1), m.ItemsCut)
	}
	p.Sections = p.sections()
	p.system, p.first = p.openingPieces()
	return p
}

func (p Prompt) countParts() (parts Parts) {
	for _, pieces := range [][]Piece{p.opening(), p.contextPieces(), p.stepPieces()} {
		for _, piece := range pieces {
			*parts.at(piece.Part) += piece.Tokens
		}
	}
	windowStart, end := max(p.first, p.Memory.WindowStart), len(p.Memory.Transcript)
	p.addRange(&parts, PartPending, p.first, windowStart)
	p.addRange(&parts, PartWindow, windowStart, p.inputAt)
	p.addRange(&parts, PartInput, max(windowStart, p.inputAt), min(end, p.inputAt+1))
	p.addRange(&parts, PartSteps, max(windowStart, p.inputAt+1), end)
	if p.inputIsApart() {
		parts.Input = p.tokensOf(p.Input)
	}
	parts.Framing = p.framing().Tokens
	return parts
}

// inputIsApart reports whether the prompt has an input that Memory's transcript does not hold.
func (p Prompt) inputIsApart() bool { return p.Input != nil && p.inputAt == len(p.Memory.Transcript) }

// HoldsInput reports whether the prompt has the turn's message. Rules can cut even that.
func (p Prompt) HoldsInput() bool { return p.Input != nil && p.Memory.PendingStart <= p.inputAt }

// Pieces yields the whole prompt in order. Their tokens add up to Parts.
func (p Prompt) Pieces() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for _, piece := range p.opening() {
			if !yield(piece.placed()) {
				return
			}
		}
		for i := p.first; i < len(p.Memory.Transcript); i++ {
			if !yield(p.pieceOf(i)) {
				return
			}
		}
		if p.inputIsApart() && !yield(p.messagePiece(PartInput, p.Input).placed()) {
			return
		}
		for _, piece := range append(append(p.contextPieces(), p.stepPieces()...), p.framing()) {
			if !yield(piece.placed()) {
				return
			}
		}
	}
}

func (p Piece) placed() Piece {
	p.Within = cmp.Or(p.Within, p.Part)
	return p
}

// AsSent returns a message of the conversation as the prompt holds it among its own messages: itself, or what stands in for it.
// It returns nil if the message is not there.
func (p Prompt) AsSent(index int) *Message {
	m := p.Memory
	if index == p.inputAt && p.inputIsApart() && p.Input.isRecorded() {
		return p.Input
	}
	if index < m.PendingStart || index >= len(m.Transcript) || p.unrecorded && index >= p.inputAt {
		return nil
	}
	return p.sentAt(index)
}

// sentAt is AsSent for an index that is known to be in the prompt's range.
func (p Prompt) sentAt(index int) *Message {
	if sent := p.Memory.Sent(); sent != nil && index < sent.At {
		return sent.messageAt(p.Memory.Transcript, index)
	}
	message := p.Memory.Transcript[index]
	if i := index - p.Memory.WindowStart; i >= 0 && i < len(p.cutGroup) && p.cutGroup[i] != message {
		return p.cutGroup[i]
	}
	if message.Role == Tool && index < p.clearBefore {
		return cmp.Or(p.toolEntryAt(index+1).standIn, message)
	}
	return message
}

// Messages is what the provider receives, beside Tools.
func (p Prompt) Messages() []ChatMessage {
	if p.isText() {
		return []ChatMessage{{Role: User, Content: p.Text()}}
	}
	var messages []ChatMessage
	for piece := range p.Pieces() {
		switch {
		case piece.Part == PartSchemas:
		case piece.Opens != "" && piece.Message != nil && piece.Message.UsesTools():
			messages = append(messages, piece.Message.Chat())
		case piece.Opens != "":
			messages = append(messages, ChatMessage{Role: piece.Opens, Content: piece.Text})
		case piece.Text != "":
			messages[len(messages)-1].Content += piece.Text
		}
	}
	return messages
}

// Tools is the JSON list of schemas that goes beside Messages. It is empty if there is none, or if the text format has it inside.
func (p Prompt) Tools() string {
	if p.isText() {
		return ""
	}
	if sent := p.Memory.Sent(); sent != nil {
		return sent.Tools
	}
	return p.Memory.Settings.ToolSchemas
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
		sampling.Schema = stepSchema
	}
	if p.Memory.AsksForSummary() {
		sampling.MaxTokens += 2 * s.SummaryLimit
		sampling.Schema = inlineSchema
	}
	return sampling
}

// fullHistory is the size that the prompt would have with every message, and no other memory.
func (p Prompt) fullHistory() int {
	if p.isFullHistory() {
		return p.Parts.Total()
	}
	s := p.Memory.Settings.WithoutLayers()
	s.Strategy, s.Clear = buffer.Name, ClearOff
	return Memory{Settings: &s, Transcript: p.Memory.Transcript}.prompt(p.Input, nil, p.Steps).Parts.Total()
}

func (p Prompt) isFullHistory() bool {
	m := p.Memory
	leavesNothingOut := m.PendingStart == 0 && m.ItemsCut == 0 && p.clearBefore == 0 && m.Sent() == nil
	return leavesNothingOut && p.Sections == nil && m.Summary.Text == "" && !m.AsksForSummary()
}

func (p Prompt) isText() bool { return p.Memory.Settings.Format == FormatText }

// PartOf is the part that holds a message which is sent whole.
func (b Bounds) PartOf(index int) Part {
	if b.Place(index) == Pending {
		return PartPending
	}
	return PartWindow
}

package memory

import (
	"context"
	"slices"
	"strings"

	"memplay/memory/conversation"
)

// Prompt is a plan with the conversation that it is about. It is the one value that is counted, drawn and sent.
// Its text is built only on demand.
type Prompt struct {
	Memory Memory
	Input  *conversation.Message // nil in a preview of the next prompt
	// Lookups are what the steps found for the input.
	Lookups    []Update
	AgentSteps []AgentStep
	Plan       Plan
	Parts      Parts

	opening []Piece // everything before the plan's stretches
	// quotedTo is the index after a message that the opening quotes in place of its stretch, or 0.
	quotedTo int
	// inputAt is the index of Input. Memory's transcript ends there, unless it holds the turn so far.
	inputAt int
	// unrecorded is true if that transcript ends with a copy of Input, which is no message of the conversation.
	unrecorded bool
	// isFullHistory is true if the plan has every message as it was said, and no other memory.
	isFullHistory bool
}

// Preview is the next prompt, as far as it is known without its message.
func (m Memory) Preview() Prompt { return m.prompt(nil, nil, nil) }

// PromptFor builds the prompt that an input would get. It has what the steps look up, but no call that would write something.
func (m Memory) PromptFor(ctx context.Context, retriever Retriever, input *conversation.Message) Prompt {
	return m.promptWithoutCalls(ctx, input, m.LookUp(ctx, Roles{Retriever: retriever}, input))
}

func (m Memory) promptWithoutCalls(ctx context.Context, input *conversation.Message, lookups []Update) Prompt {
	now := m.OnInput(ctx, input)
	p := now.prompt(input, lookups, nil)
	p.unrecorded = len(now.Transcript) > len(m.Transcript)
	return p
}

func (m Memory) prompt(input *conversation.Message, lookups []Update, steps []AgentStep) Prompt {
	p := m.uncountedPrompt(input, lookups, steps)
	p.Parts = p.countParts()
	return p
}

func (m Memory) uncountedPrompt(input *conversation.Message, lookups []Update, steps []AgentStep) Prompt {
	p := m.planned(input, lookups, steps)
	p.opening, p.quotedTo = p.openingPieces()
	return p
}

// planned has each step shape the plan.
func (m Memory) planned(input *conversation.Message, lookups []Update, steps []AgentStep) Prompt {
	first := m.firstPlan()
	p := Prompt{Memory: m, Input: input, Lookups: lookups, AgentSteps: steps, Plan: first}
	p.inputAt = m.Transcript.End(m.Transcript.Turns())
	for _, step := range m.Steps {
		if step.Shape != nil {
			p.Plan = step.Shape(p)
		}
	}
	if s := p.Plan.StretchOf(p.inputAt); first.IsVerbatim && s != nil && s.Text == nil && m.Transcript[p.inputAt].WithContext != nil {
		p.Plan = p.Plan.Replacing(p.inputAt, m.Transcript[p.inputAt].WithContext)
	}
	p.isFullHistory = p.Plan.Gaps == nil && len(p.Plan.Sections) == len(first.Sections) && slices.Equal(p.Plan.Stretches, first.Stretches)
	return p
}

// InputIsApart reports whether the prompt has an input that Memory's transcript does not hold. It then follows the plan's stretches.
func (p Prompt) InputIsApart() bool { return p.Input != nil && p.inputAt == len(p.Memory.Transcript) }

// InputAt is the index that the input has in the conversation.
func (p Prompt) InputAt() int { return p.inputAt }

// Answer is the index that the answer to the prompt has in the conversation.
func (p Prompt) Answer() int { return max(len(p.Memory.Transcript), p.inputAt+1) }

// HoldsInput reports whether the prompt has the turn's message word for word, alone or inside another. A step can cut even that.
func (p Prompt) HoldsInput() bool {
	if p.Input == nil || p.InputIsApart() {
		return p.Input != nil
	}
	if s := p.Plan.StretchOf(p.inputAt); s != nil && s.Text == nil {
		return true
	}
	return slices.ContainsFunc(p.Plan.Stretches, func(s conversation.Stretch) bool {
		if s.Text == nil || s.Text.Role == conversation.Tool || !s.IsAdded() && s.From != p.inputAt {
			return false
		}
		text := s.Text.Content
		if s.Text.Role == conversation.System { // they may well hold a word such as "yes"
			text = strings.Replace(text, strings.TrimSpace(p.Memory.Settings.Instructions), "", 1)
		}
		return strings.Contains(text, strings.TrimSpace(p.Input.Content))
	})
}

// AsSent returns a message of the conversation as the prompt holds it among its own messages: itself, or what stands in for it.
// It returns nil if the message is not there.
func (p Prompt) AsSent(index int) *conversation.Message {
	sent, _ := p.asSent(index)
	return sent
}

func (p *Prompt) asSent(index int) (sent *conversation.Message, isCleared bool) {
	if index == p.inputAt && p.InputIsApart() && p.Input.InTranscript() {
		return p.Input, false
	}
	stretch := p.Plan.StretchOf(index)
	if stretch == nil || p.unrecorded && index >= p.inputAt {
		return nil, false
	}
	return p.sentIn(*stretch, index)
}

func (p *Prompt) sentIn(s conversation.Stretch, index int) (sent *conversation.Message, isCleared bool) {
	if s.Text != nil {
		return s.Text, s.Text.Role == conversation.Tool
	}
	return p.Memory.Transcript.Rewritten(index, p.Memory.Settings.measure(), s.Rewrite)
}

// IsCleared reports whether the prompt holds a tool's result only as something that stands for it.
func (p Prompt) IsCleared(index int) bool {
	_, isCleared := p.asSent(index)
	return isCleared
}

// FirstSent is the index of the first message that the prompt holds among its own, or else where its input would be.
func (p Prompt) FirstSent() int {
	if first, isSent := p.Plan.firstSentFrom(0); isSent {
		return first
	}
	return len(p.Memory.Transcript)
}

// ClearedEnd is an index from which no result is cleared.
func (p Prompt) ClearedEnd() int {
	for _, s := range slices.Backward(p.Plan.Stretches) {
		if s.Rewrite != nil && s.Rewrite.Clears || !s.IsAdded() && s.Text != nil && s.Text.Role == conversation.Tool {
			return s.To
		}
	}
	return 0
}

// Cleared lists the indexes of the results that are cleared, from an index on.
func (p Prompt) Cleared(from int) (indexes []int) {
	for i, end := max(from, p.FirstSent()), p.ClearedEnd(); i < end; i++ {
		if p.IsCleared(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// AddedTexts lists what the prompt holds among its messages besides the conversation as it was said, and the first instructions.
func (p Prompt) AddedTexts() (texts []string) {
	for _, s := range p.Plan.Stretches {
		if s.Text != nil && !strings.Contains(p.Memory.Settings.Instructions, s.Text.Readable()) {
			texts = append(texts, s.Text.Readable())
		}
	}
	return texts
}

// MessagesAtCuts lists the prompt's messages, less those in the middle of a long stretch, where no call can have been parted from its results.
func (p Prompt) MessagesAtCuts() (messages []conversation.ChatMessage) {
	t := p.Memory.Transcript
	for _, s := range p.Plan.Stretches {
		if s.Text != nil {
			messages = append(messages, s.Text.Chat())
			continue
		}
		opening := min(t.PastResults(s.From+1), s.To)
		messages = slices.Concat(messages, t[s.From:opening].Messages(), t[max(opening, t.BackToCall(s.To-1)):s.To].Messages())
	}
	return messages
}

// Messages is what the provider receives, beside Tools.
func (p Prompt) Messages() []conversation.ChatMessage {
	if p.isText() {
		return []conversation.ChatMessage{{Role: conversation.User, Content: p.Text()}}
	}
	var messages []conversation.ChatMessage
	for piece := range p.Pieces() {
		switch {
		case piece.Part == PartSchemas:
		case piece.Opens != "" && piece.Message != nil && piece.Message.UsesTools():
			messages = append(messages, piece.Message.Chat())
		case piece.Opens != "":
			messages = append(messages, conversation.ChatMessage{Role: piece.Opens, Content: piece.Text})
		case piece.Text != "":
			messages[len(messages)-1].Content += piece.Text
		}
	}
	return messages
}

// Tools is the JSON list of schemas that goes beside Messages. It is empty if there is none, or if the text format has it inside.
func (p Prompt) Tools() string { return p.Plan.Tools }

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
	if form := p.Plan.Answer; form != nil {
		sampling.MaxTokens += form.MoreTokens
		sampling.Schema = form.Schema
	}
	return sampling
}

// fullHistory is the size that the prompt would have with every message of its chat, and no other memory.
func (p *Prompt) fullHistory() int {
	if p.isFullHistory {
		return p.Parts.Total()
	}
	whole := Memory{Policy: Policy{Settings: p.Memory.Settings}, Transcript: p.Memory.Transcript}
	whole = whole.CutAt(whole.Transcript.ChatStart(), 0)
	return whole.prompt(p.Input, nil, p.AgentSteps).Parts.Total()
}

func (p *Prompt) isText() bool { return p.Memory.Settings.Format == FormatText }

package memory

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
)

// Block is a piece of a prompt, reduced to what a provider's cache and a bill need of it.
type Block struct {
	Part Part
	// Tool names the one that a result or a message of calls belongs to. It is empty for calls to several.
	Tool   string
	Tokens int
	// Hash is the same for blocks with the same role and content, within one run of the program.
	Hash uint64
	// Items counts a message's text and each of its calls, as providers do.
	Items    int
	IsAnswer bool

	message *Message
	text    string
}

// Text is what the block holds.
func (b Block) Text() string {
	if b.message != nil {
		return b.message.sent()
	}
	return b.text
}

// Layout is a prompt as a row of blocks: Opening, then the transcript's messages [From, To), and then Closing.
// Making one takes no longer for a long window than for a short one.
type Layout struct {
	Opening []Block
	// The results before ClearedTo are cleared, as far as the settings clear them.
	From, ClearedTo, To int
	Closing             []Block
	// Framing is the tokens that end every prompt, and that no later prompt has in that place.
	Framing int
}

// Layout lays the prompt out.
func (p Prompt) Layout() Layout {
	end, opening := len(p.Memory.Transcript), p.opening()
	l := Layout{From: min(p.first, end), To: end, Framing: p.Parts.Framing, Opening: make([]Block, len(opening))}
	l.ClearedTo = min(end, max(l.From, p.clearBefore))
	for i, piece := range opening {
		l.Opening[i] = piece.block()
	}
	if p.inputIsApart() {
		l.Closing = []Block{p.Input.block(PartInput, p.Parts.Input)}
	}
	for _, piece := range slices.Concat(p.contextPieces(), p.stepPieces()) {
		l.Closing = append(l.Closing, piece.block())
	}
	return l
}

// BlockAt returns a message of the prompt's transcript as it is sent whole, or as it is sent once it is old enough to be cleared.
func (p Prompt) BlockAt(index int, old bool) Block {
	m, part := p.Memory.Transcript[index], PartWindow
	switch {
	case m.Role == Tool && old && p.toolEntryAt(index+1).standIn != nil:
		m, part = p.toolEntryAt(index+1).standIn, PartCleared
	case m.Role == Tool:
		part = PartResults
	case m.UsesTools():
		part = PartCalls
	}
	return m.block(part, p.tokensOf(m))
}

// Answer is the index that the answer to the prompt has in the transcript.
func (p Prompt) Answer() int { return max(len(p.Memory.Transcript), p.inputAt+1) }

// RecordedSummaryCall lays out the call with which a recorded application wrote the summary that is new in this prompt.
func (p Prompt) RecordedSummaryCall() (call Layout, made bool) {
	m, s := p.Memory, p.Memory.Settings
	switch {
	case !s.IsRecorded() || !m.Summary.MadeCall() || m.Summary.WrittenAt != p.Answer():
		return call, false
	case m.sent == nil:
		return m.historyReplacedBy(m.Summary).Layout(), true
	}
	if tools := m.sent.SummaryCall.Tools; tools != "" {
		call.Opening = append(call.Opening, Piece{Part: PartSchemas, Text: tools, Tokens: s.Encoding.CountLines(tools)}.block())
	}
	for _, sent := range m.sent.SummaryCall.Messages {
		call.Opening = append(call.Opening, sent.block(PartAdded, p.tokensOf(sent)))
	}
	call.Framing = replyPrimer
	return call, true
}

func (p Piece) block() Block {
	if p.Message != nil {
		return p.Message.block(p.Part, p.Tokens)
	}
	return Block{Part: p.Part, Tokens: p.Tokens, Hash: hashOf(p.Opens, p.Text), Items: 1, text: p.Text}
}

func (m *Message) block(part Part, tokens int) Block {
	hash := m.hash.Load()
	if hash == 0 {
		hash = hashOf(m.Role, m.sent())
		m.hash.Store(hash)
	}
	return Block{Part: part, Tool: m.tool(), Tokens: tokens, Hash: hash, Items: max(1, m.items()), IsAnswer: m.Role == Assistant, message: m}
}

func (m *Message) tool() string {
	name := m.ToolName
	for _, call := range m.Calls() {
		if name = cmp.Or(name, call.Name); name != call.Name {
			return ""
		}
	}
	return name
}

var hashSeed = maphash.MakeSeed()

// hashOf leaves out the line breaks that only part a piece from the next.
func hashOf(role Role, text string) uint64 {
	return maphash.Comparable(hashSeed, [2]string{string(role), strings.TrimRight(text, "\n")})
}

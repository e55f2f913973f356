package memory

import (
	"memplay/memory/conversation"
	"memplay/memory/text/tokens"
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

	message *conversation.Message
	text    string
}

// Text is what the block holds.
func (b Block) Text() string {
	if b.message != nil {
		return b.message.SentText()
	}
	return b.text
}

// Layout is a prompt as a row of blocks. Making one takes no longer for a long window than for a short one.
type Layout struct {
	Runs []Run
	// Framing is the tokens that end every prompt, and that no later prompt has in that place.
	Framing int
}

// Run is the conversation's messages [From, To) in one form. If that range is empty, it is one Block.
type Run struct {
	From, To int
	// Rewrite may be nil. QuotedIn is empty unless the messages are lines of that part of the system message.
	Rewrite  *conversation.Rewrite
	QuotedIn Part
	Block    Block
}

// Layout lays the prompt out.
func (p Prompt) Layout() Layout {
	l := Layout{Framing: p.Parts.Of(PartFraming), Runs: make([]Run, 0, len(p.opening)+len(p.Plan.Stretches)+1)}
	p.walk(func(piece Piece) { l.Runs = append(l.Runs, piece.run()) }, func(s conversation.Stretch) {
		l.Runs = append(l.Runs, Run{From: s.From, To: s.To, Rewrite: s.Rewrite})
	})
	return l
}

// LayoutOf lays out a call that an application made.
func (s *Settings) LayoutOf(call conversation.SentCall) Layout {
	l := Layout{Framing: replyPrimer}
	if call.Tools != "" {
		l.Runs = append(l.Runs, Run{Block: TextBlock(PartSchemas, call.Tools, s.Encoding)})
	}
	for _, m := range call.Messages {
		l.Runs = append(l.Runs, Run{Block: blockOf(m, PartAdded, s.measure().Of(m))})
	}
	return l
}

// Form is the same for runs that send a message in the same way.
func (r Run) Form() string {
	if r.Rewrite != nil {
		return r.Rewrite.Key
	}
	return string(r.QuotedIn)
}

// BlockAt returns any message of the prompt's transcript in the form of a run.
func (p Prompt) BlockAt(index int, form Run) Block {
	by, t := p.Memory.Settings.measure(), p.Memory.Transcript
	if form.QuotedIn != "" {
		quoted := blockOf(t[index], form.QuotedIn, t[index].Count(by.Encoding, conversation.Line))
		if !p.isText() { // a cache tells a line of the system message from a message of its own
			quoted.Hash = ^quoted.Hash
		}
		return quoted
	}
	sent, isCleared := t.Rewritten(index, by, form.Rewrite)
	return blockOf(sent, partOf(sent, isCleared, PartWindow), by.Of(sent))
}

func (p Piece) run() Run {
	if p.isQuotes() {
		return Run{From: p.quotes.From, To: p.quotes.To, QuotedIn: p.Part}
	}
	return Run{Block: p.block()}
}

func (p Piece) block() Block {
	if p.Message != nil {
		return blockOf(p.Message, p.Part, p.Tokens)
	}
	return Block{Part: p.Part, Tokens: p.Tokens, Hash: conversation.HashOf(p.Opens, p.Text), Items: 1, text: p.Text}
}

// TextBlock is one that is no message.
func TextBlock(part Part, text string, encoding tokens.Encoding) Block {
	return Piece{Part: part, Text: text, Tokens: encoding.CountLines(text)}.block()
}

func blockOf(m *conversation.Message, part Part, tokens int) Block {
	return Block{
		Part: part, Tool: m.ToolUsed(), Tokens: tokens, Hash: m.Hash(), Items: max(1, m.Items()), IsAnswer: m.Role == conversation.Assistant, message: m,
	}
}

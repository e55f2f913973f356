// Package cost says what calls to models cost. A Bill is a list of line items, and every amount on a page or in a report is a sum
// of some of them. A Meter makes the bill of a replay: it simulates the provider's prompt cache, and takes what it can from the
// usage in the recording.
package cost

import (
	"cmp"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
)

// Kind is a way in which a provider charges for a token.
type Kind int

// Read and Written are input that came from the prompt cache, or went into it. WrittenLong went into it to last an hour or more.
const (
	Fresh Kind = iota
	Read
	Written
	WrittenLong
	Output
	kinds
)

// Tokens has a count for each Kind.
type Tokens [kinds]int

// TokensOf sorts a provider's count by kind.
func TokensOf(u conversation.Usage) Tokens {
	long := min(u.LongWrittenTokens, u.WrittenTokens)
	return Tokens{
		Fresh: max(0, u.InputTokens-u.CachedTokens-u.WrittenTokens), Read: u.CachedTokens,
		Written: u.WrittenTokens - long, WrittenLong: long, Output: u.OutputTokens,
	}
}

// Input is all but the output.
func (t Tokens) Input() int { return t[Fresh] + t[Read] + t.Writes() }

// Writes is the input that was written to the cache, for either life.
func (t Tokens) Writes() int { return t[Written] + t[WrittenLong] }

// Total is input and output together.
func (t Tokens) Total() int { return t.Input() + t[Output] }

// ReadPercent is the share of the input that came from the cache.
func (t Tokens) ReadPercent() int { return 100 * t[Read] / max(1, t.Input()) }

func (t *Tokens) add(more Tokens) {
	for kind, n := range more {
		t[kind] += n
	}
}

// A bill has these parts beside those of a prompt.
const (
	// Messages is what the user and the assistant said, apart from tool calls and results.
	Messages memory.Part = "messages"
	// Unseen is what the provider counted and the file does not hold.
	Unseen memory.Part = "unseen"
	// MemoryCalls is the input of the calls for summaries, notes and embeddings.
	MemoryCalls memory.Part = "memory_calls"
	// OtherCalls is the input of a recording's calls that left no message.
	OtherCalls memory.Part = "other_calls"
	// WholePrompt is the input of a request that is known only by its size.
	WholePrompt memory.Part = "prompt"
	OutputPart  memory.Part = "output"
)

// Tariff is all that the price of a token depends on, besides its kind.
type Tariff struct {
	Model string
	// IsLong is true for a call whose input is above the size from which the model charges more.
	IsLong bool
}

func tariffOf(model string, inputTokens int) Tariff {
	row, _ := modeltable.Of(model)
	return Tariff{Model: model, IsLong: row.IsLong(inputTokens)}
}

// Line says what some tokens were for.
type Line struct {
	Part memory.Part
	// Tool is empty unless the part is one tool's calls or results.
	Tool    string
	Purpose memory.Purpose
	// IsFixed is true for what every memory policy pays for alike.
	IsFixed bool
	Tariff
}

// Item is one line of a bill.
type Item struct {
	Line
	Tokens Tokens
}

// Bill has at most one item for each line. Adding to it changes it in place, so a copy that is to grow must start empty.
type Bill []Item

func (b *Bill) add(line Line, tokens Tokens) {
	if tokens == (Tokens{}) {
		return
	}
	for i := range *b {
		if item := &(*b)[i]; item.Line == line {
			item.Tokens.add(tokens)
			return
		}
	}
	*b = append(*b, Item{Line: line, Tokens: tokens})
}

// Add takes in every item of another bill.
func (b *Bill) Add(other Bill) {
	for _, item := range other {
		b.add(item.Line, item.Tokens)
	}
}

// AddCall takes in one attempt at a call, by the provider's count or else by ours.
func (b *Bill) AddCall(c memory.Call) {
	usage := cmp.Or(c.Usage, conversation.Usage{InputTokens: c.InputTokens, OutputTokens: c.OutputTokens})
	b.addWhole(c.Model, c.Purpose, TokensOf(usage))
}

// addWhole takes in a call whose prompt is not split into parts.
func (b *Bill) addWhole(model string, purpose memory.Purpose, tokens Tokens) {
	line := Line{Part: MemoryCalls, Purpose: purpose, Tariff: tariffOf(model, tokens.Input())}
	switch purpose {
	case memory.ForOther:
		line.Part, line.IsFixed = OtherCalls, true
	case memory.ForReply, memory.ForAgent, memory.ForTest:
		line.Part = WholePrompt
	}
	output := Tokens{Output: tokens[Output]}
	tokens[Output] = 0
	b.add(line, tokens)
	line.Part = OutputPart
	b.add(line, output)
}

// Tokens adds up every item.
func (b Bill) Tokens() (sum Tokens) {
	for _, item := range b {
		sum.add(item.Tokens)
	}
	return sum
}

// Where returns the items that pass a test.
func (b Bill) Where(passes func(Item) bool) Bill {
	return slices.DeleteFunc(slices.Clone(b), func(item Item) bool { return !passes(item) })
}

// Floor is what no memory policy can touch: the start of every prompt, the replies, and the calls outside the conversation.
func (b Bill) Floor() Bill { return b.Where(func(item Item) bool { return item.IsFixed }) }

// WithoutCache is the bill as it would be if providers had no prompt cache.
func (b Bill) WithoutCache() Bill {
	uncached := slices.Clone(b)
	for i, item := range b {
		uncached[i].Tokens = Tokens{Fresh: item.Tokens.Input(), Output: item.Tokens[Output]}
	}
	return uncached
}

// Models names those on the bill, in order.
func (b Bill) Models() (models []string) {
	for _, item := range b {
		models = append(models, item.Model)
	}
	slices.Sort(models)
	return slices.Compact(models)
}

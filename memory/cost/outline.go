package cost

import (
	"sort"

	"memplay/memory"
)

// hashBase is odd, so that no block's hash is multiplied away.
const hashBase = 0x9E3779B97F4A7C15

// prefix describes the first blocks of a prompt. Two with the same hash have the same content.
type prefix struct {
	hash           uint64
	blocks, tokens int
}

// block is a memory.Block as the provider counts it.
type block struct {
	memory.Block
	// unseen is the share of Tokens that goes with an answer and is not in the file.
	unseen int
}

func (p prefix) with(b *block) prefix {
	return prefix{hash: p.hash*hashBase + b.Hash, blocks: p.blocks + 1, tokens: p.tokens + b.Tokens}
}

// table has the messages of one conversation in one form, such as whole or cleared. Its running totals describe any range of them
// in constant time, which keeps the work on a request from growing with its prompt.
type table struct {
	blocks []block
	// upTo[i] is the prefix of the first i blocks, and powers[i] is hashBase to the power of i.
	upTo   []prefix
	powers []uint64
}

func newTable(messages int) *table {
	return &table{
		blocks: make([]block, 0, messages),
		upTo:   make([]prefix, 1, messages+1),
		powers: append(make([]uint64, 0, messages+1), 1),
	}
}

func (t *table) add(b block) {
	last := len(t.blocks)
	t.blocks, t.upTo, t.powers = append(t.blocks, b), append(t.upTo, t.upTo[last].with(&b)), append(t.powers, t.powers[last]*hashBase)
}

// extend returns p followed by the blocks [from, to).
func (t *table) extend(p prefix, from, to int) prefix {
	return prefix{
		hash:   (p.hash-t.upTo[from].hash)*t.powers[to-from] + t.upTo[to].hash,
		blocks: p.blocks + to - from,
		tokens: p.tokens + t.upTo[to].tokens - t.upTo[from].tokens,
	}
}

// segment is a stretch of a prompt: the blocks [from, to) of a table or, if that is nil, one block.
type segment struct {
	before   prefix
	table    *table
	from, to int
	block    block
}

// outline is a prompt as the cache and the bill see it.
type outline struct {
	segments []segment
	// start is what opens every prompt under any policy: what the file lacks, the tools and the instructions.
	start prefix
	// whole leaves out the framing.
	whole   prefix
	framing int
	// marks has the number of blocks up to each one that is marked for the cache, the highest first.
	marks []int
}

func (o *outline) tokens() int { return o.whole.tokens + o.framing }

// mark takes the number of blocks that follow each mark, the fewest first. nil stands for the usual two, on the end and on the start.
func (o *outline) mark(following []int) {
	if following == nil {
		o.marks = []int{o.whole.blocks, o.start.blocks}
	}
	for _, n := range following {
		o.marks = append(o.marks, max(0, o.whole.blocks-n))
	}
}

// marked is the tokens up to the last mark. A provider stores no more.
func (o *outline) marked() int {
	if o.marks[0] == o.whole.blocks {
		return o.tokens()
	}
	return o.first(o.marks[0]).tokens
}

func (o *outline) addBlock(b block) {
	isFixed := b.Part == Unseen || b.Part == memory.PartSchemas || b.Part == memory.PartInstructions
	extendsStart := isFixed && o.start == o.whole
	o.segments = append(o.segments, segment{before: o.whole, block: b})
	o.whole = o.whole.with(&b)
	if extendsStart {
		o.start = o.whole
	}
}

func (o *outline) addRange(t *table, from, to int) {
	if from < to {
		o.segments = append(o.segments, segment{before: o.whole, table: t, from: from, to: to})
		o.whole = t.extend(o.whole, from, to)
	}
}

func (o *outline) segmentOf(index int) *segment {
	return &o.segments[sort.Search(len(o.segments), func(i int) bool { return o.segments[i].before.blocks > index })-1]
}

// first returns the prefix of so many blocks.
func (o *outline) first(blocks int) prefix {
	if blocks == o.whole.blocks {
		return o.whole
	}
	s := o.segmentOf(blocks)
	if s.table == nil {
		return s.before
	}
	return s.table.extend(s.before, s.from, s.from+blocks-s.before.blocks)
}

// at returns the block with an index, or an empty one past the end.
func (o *outline) at(index int) *block {
	if index >= o.whole.blocks {
		return &block{}
	}
	s := o.segmentOf(index)
	if s.table == nil {
		return &s.block
	}
	return &s.table.blocks[s.from+index-s.before.blocks]
}

// startsLike reports whether both prompts have so many blocks, and the same ones.
func (o *outline) startsLike(other *outline, blocks int) bool {
	return blocks <= min(o.whole.blocks, other.whole.blocks) && o.first(blocks).hash == other.first(blocks).hash
}

// sharedBlocks counts those with which both prompts start.
func (o *outline) sharedBlocks(other *outline) int {
	most := min(o.whole.blocks, other.whole.blocks)
	if o.startsLike(other, most) {
		return most
	}
	return sort.Search(most, func(n int) bool { return !o.startsLike(other, n+1) })
}

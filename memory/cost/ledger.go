package cost

import (
	"sort"

	"memplay/memory"
)

// ledger splits the input of requests into line items. Of a long range of messages it notes only the two ends,
// and it walks the messages once, when the bill is asked for.
type ledger struct {
	bill   Bill
	ranges []*rangeCounts
}

// rangeCounts says how often each block of a table was billed as each kind. steps[i] is the change from block i-1 to block i.
type rangeCounts struct {
	table  *table
	tariff Tariff
	steps  []Tokens
}

// addRequest takes a prompt whose start was read, whose next tokens were written, and whose rest was fresh.
func (l *ledger) addRequest(o *outline, tariff Tariff, tokens Tokens) {
	from := 0
	for _, kind := range []Kind{Read, Written, WrittenLong, Fresh} {
		l.addStretch(o, tariff, kind, from, from+tokens[kind])
		from += tokens[kind]
	}
	l.bill.add(Line{Part: OutputPart, Purpose: memory.ForReply, IsFixed: true, Tariff: tariff}, Tokens{Output: tokens[Output]})
}

// addStretch bills the prompt's tokens [from, to) as one kind.
func (l *ledger) addStretch(o *outline, tariff Tariff, kind Kind, from, to int) {
	if from == to {
		return
	}
	var one Tokens
	one[kind] = 1
	for i := range o.segments {
		s := &o.segments[i]
		start, end := from-s.before.tokens, to-s.before.tokens
		if end <= 0 {
			break
		}
		if s.table != nil {
			l.addWithin(s, tariff, kind, start, end)
		} else {
			l.addBlock(&s.block, tariff, s.before.blocks < o.start.blocks, one, min(end, s.block.Tokens)-max(0, start))
		}
	}
	framing := block{Block: memory.Block{Part: memory.PartFraming, Tokens: o.framing}}
	l.addBlock(&framing, tariff, false, one, to-max(from, o.whole.tokens))
}

// addWithin bills the tokens [from, to) of a range of messages, counted from its start. Either may lie outside it.
func (l *ledger) addWithin(s *segment, tariff Tariff, kind Kind, from, to int) {
	upTo := s.table.upTo
	from, to = upTo[s.from].tokens+max(0, from), min(upTo[s.to].tokens, upTo[s.from].tokens+to)
	if from >= to {
		return
	}
	holder := func(token int) int {
		return s.from + sort.Search(s.to-s.from, func(i int) bool { return upTo[s.from+i+1].tokens > token })
	}
	first, last := holder(from), holder(to-1)
	var one Tokens
	one[kind] = 1
	if from > upTo[first].tokens {
		l.addBlock(&s.table.blocks[first], tariff, false, one, min(to, upTo[first+1].tokens)-from)
		first++
	}
	if last >= first && to < upTo[last+1].tokens {
		l.addBlock(&s.table.blocks[last], tariff, false, one, to-upTo[last].tokens)
		last--
	}
	if first <= last {
		steps := l.countsOf(s.table, tariff).steps
		steps[first][kind]++
		steps[last+1][kind]--
	}
}

func (l *ledger) countsOf(t *table, tariff Tariff) *rangeCounts {
	for _, counts := range l.ranges {
		if counts.table == t && counts.tariff == tariff {
			return counts
		}
	}
	l.ranges = append(l.ranges, &rangeCounts{table: t, tariff: tariff, steps: make([]Tokens, cap(t.upTo))})
	return l.ranges[len(l.ranges)-1]
}

// addBlock bills some tokens of a block, as often for each kind as times says.
func (l *ledger) addBlock(b *block, tariff Tariff, isFixed bool, times Tokens, tokens int) {
	if tokens <= 0 {
		return
	}
	line := Line{Part: billedPart(b.Part), Tool: b.Tool, Purpose: memory.ForReply, IsFixed: isFixed, Tariff: tariff}
	unseen := b.unseen * tokens / b.Tokens
	l.bill.add(line, times.times(tokens-unseen))
	line.Part, line.Tool = Unseen, ""
	l.bill.add(line, times.times(unseen))
}

// billedPart joins the parts through which one message moves as it gets older.
func billedPart(part memory.Part) memory.Part {
	switch part {
	case memory.PartWindow, memory.PartPending, memory.PartInput, memory.PartSteps, memory.PartFraming:
		return Messages
	}
	return part
}

func (t Tokens) times(n int) Tokens {
	for kind := range t {
		t[kind] *= n
	}
	return t
}

// settled returns the bill with every range taken in.
func (l *ledger) settled() Bill {
	for _, counts := range l.ranges {
		var times Tokens
		for i := range counts.table.blocks {
			times.add(counts.steps[i])
			b := &counts.table.blocks[i]
			l.addBlock(b, counts.tariff, false, times, b.Tokens)
		}
	}
	l.ranges = nil
	return l.bill
}

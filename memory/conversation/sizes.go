package conversation

import (
	"slices"

	"memplay/memory/text/tokens"
)

// Measure is a way of counting messages as they are sent.
type Measure struct {
	Encoding tokens.Encoding
	// AsLines counts them as the lines of one text. Otherwise each takes Envelope more than its content.
	AsLines  bool
	Envelope int
}

// Of is the tokens of one message.
func (by Measure) Of(m *Message) int {
	switch {
	case by.AsLines:
		return m.Count(by.Encoding, Line)
	case m.isBlank():
		return by.Encoding.CountLines(BlankText) + by.Envelope
	}
	return m.Count(by.Encoding, Bare) + by.Envelope
}

// Sizes are the tokens of some messages, by their kind.
type Sizes struct{ Plain, Calls, Results, Cleared int }

// Sizes counts the messages [from, to) under a rewrite, which may be nil. It takes constant time once they have been counted.
func (t Transcript) Sizes(from, to int, by Measure, rewrite *Rewrite) (sizes Sizes) {
	if by.AsLines {
		sizes.Plain = t[:to].TokensFrom(from, by.Encoding, Line)
	} else {
		sizes.Plain = t[:to].TokensFrom(from, by.Encoding, Bare) + (to-from)*by.Envelope
		if blanks := t.blanks(to) - t.blanks(from); blanks > 0 {
			sizes.Plain += blanks * by.Encoding.CountLines(BlankText)
		}
	}
	if t.LastToolUseBefore(to) < from {
		return sizes
	}
	start, end := t.toolEntryAt(from, by, rewrite), t.toolEntryAt(to, by, rewrite)
	return Sizes{
		Plain: sizes.Plain - (end.unchanged - start.unchanged), Calls: end.upTo.Calls - start.upTo.Calls,
		Results: end.upTo.Results - start.upTo.Results, Cleared: end.upTo.Cleared - start.upTo.Cleared,
	}
}

// Rewritten returns the message with an index as a rewrite, which may be nil, leaves it. The measure only saves time later.
func (t Transcript) Rewritten(index int, by Measure, rewrite *Rewrite) (sent *Message, isCleared bool) {
	if rewrite == nil || t[index].Role != Tool {
		return t[index], false
	}
	entry := t.toolEntryAt(index+1, by, rewrite)
	return entry.sent, entry.isCleared
}

// toolSizesKey is all that an entry depends on.
type toolSizesKey struct {
	by      Measure
	rewrite string
}

// toolSizesEntry has the running totals of the messages that use tools, up to and including one, so that any range is a subtraction.
// A message keeps an entry for each of the last few keys, since lanes and sweeps read it under several at once.
type toolSizesEntry struct {
	key  toolSizesKey
	upTo Sizes
	// unchanged is their total as they were said.
	unchanged int
	sent      *Message
	isCleared bool
	older     *toolSizesEntry
	depth     int
}

const mostToolSizesEntries = 16

// noToolSizes is never written to.
var noToolSizes toolSizesEntry

func (m *Message) toolSizesUnder(key toolSizesKey) *toolSizesEntry {
	entry := m.toolSizes.Load()
	for entry != nil && entry.key != key {
		entry = entry.older
	}
	return entry
}

// toolEntryAt returns the entry of the last message before end that uses tools. It is empty if there is none.
func (t Transcript) toolEntryAt(end int, by Measure, rewrite *Rewrite) *toolSizesEntry {
	key, entry := toolSizesKey{by: by}, &noToolSizes
	if rewrite != nil {
		key.rewrite = rewrite.Key
	}
	var uncounted []*Message
	for i := t.LastToolUseBefore(end); i >= 0; i = t.LastToolUseBefore(i) {
		if known := t[i].toolSizesUnder(key); known != nil {
			entry = known
			break
		}
		uncounted = append(uncounted, t[i])
	}
	for _, m := range slices.Backward(uncounted) {
		entry = m.addToolEntry(key, rewrite, entry)
	}
	return entry
}

// addToolEntry may lose an entry that another goroutine adds at the same time, which is then only counted again.
func (m *Message) addToolEntry(key toolSizesKey, rewrite *Rewrite, before *toolSizesEntry) *toolSizesEntry {
	entry := &toolSizesEntry{key: key, upTo: before.upTo, unchanged: before.unchanged + key.by.Of(m), sent: m}
	if m.Role == Tool {
		entry.sent, entry.isCleared = rewrite.applyTo(m)
	}
	switch size := key.by.Of(entry.sent); {
	case entry.isCleared:
		entry.upTo.Cleared += size
	case m.Role == Tool:
		entry.upTo.Results += size
	default:
		entry.upTo.Calls += size
	}
	if older := m.toolSizes.Load(); older != nil && older.depth+1 < mostToolSizesEntries {
		entry.older, entry.depth = older, older.depth+1
	}
	m.toolSizes.Store(entry)
	return entry
}

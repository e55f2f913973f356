package memory

import "memplay/memory/text/tokens"

// toolSizes are the tokens of some messages that use tools, as a prompt sends them.
type toolSizes struct {
	calls, results int
	// clearable is the share of results that clearing would replace, and standIns what would take its place.
	clearable, standIns int
}

func (a toolSizes) minus(b toolSizes) toolSizes {
	return toolSizes{
		calls: a.calls - b.calls, results: a.results - b.results,
		clearable: a.clearable - b.clearable, standIns: a.standIns - b.standIns,
	}
}

// toolSizesKey is all that toolSizes depend on.
type toolSizesKey struct {
	encoding tokens.Encoding
	format   Format
	envelope int
	clear    ClearTo
	over     int
}

// toolSizesEntry has the running totals up to and including one message, so that any range is a subtraction.
// A message keeps an entry for each of the last few keys, since lanes and sweeps read it under several at once.
type toolSizesEntry struct {
	key     toolSizesKey
	upTo    toolSizes
	standIn *Message
	older   *toolSizesEntry
	depth   int
}

const mostToolSizesEntries = 8

func (m *Message) toolSizesUnder(key toolSizesKey) *toolSizesEntry {
	entry := m.toolSizes.Load()
	for entry != nil && entry.key != key {
		entry = entry.older
	}
	return entry
}

// toolEntryAt returns the entry of the last message before end that uses tools. It is empty if there is none.
func (p Prompt) toolEntryAt(end int) *toolSizesEntry {
	t, s := p.Memory.Transcript, p.Memory.Settings
	key := toolSizesKey{encoding: s.Encoding, format: s.Format, envelope: s.Counting.envelope(), clear: s.Clear, over: s.ClearOver}
	entry := &noToolSizes
	var uncounted []*Message
	for i := t.lastToolUseBefore(end); i >= 0; i = t.lastToolUseBefore(i) {
		if known := t[i].toolSizesUnder(key); known != nil {
			entry = known
			break
		}
		uncounted = append(uncounted, t[i])
	}
	for i := len(uncounted) - 1; i >= 0; i-- {
		entry = p.addToolEntry(uncounted[i], key, entry.upTo)
	}
	return entry
}

// noToolSizes is never written to.
var noToolSizes toolSizesEntry

// addToolEntry may lose an entry that another goroutine adds at the same time, which is then only counted again.
func (p Prompt) addToolEntry(m *Message, key toolSizesKey, before toolSizes) *toolSizesEntry {
	entry, size := &toolSizesEntry{key: key, upTo: before}, p.tokensOf(m)
	if m.Role != Tool {
		entry.upTo.calls += size
	} else {
		entry.upTo.results += size
		entry.standIn = p.Memory.Settings.standIn(m)
	}
	if entry.standIn != nil {
		entry.upTo.clearable += size
		entry.upTo.standIns += p.tokensOf(entry.standIn)
	}
	if older := m.toolSizes.Load(); older != nil && older.depth+1 < mostToolSizesEntries {
		entry.older, entry.depth = older, older.depth+1
	}
	m.toolSizes.Store(entry)
	return entry
}

// addRange adds the messages [from, to) to parts: those that use tools to the parts for that, and the rest to the given one.
func (p Prompt) addRange(parts *Parts, rest Part, from, to int) {
	if from >= to {
		return
	}
	*parts.at(rest) += p.tokensFrom(from) - p.tokensFrom(to)
	if p.Memory.Transcript.lastToolUseBefore(to) < from {
		return
	}
	start := p.toolEntryAt(from).upTo
	all := p.toolEntryAt(to).upTo.minus(start)
	old := p.toolEntryAt(min(to, max(from, p.clearBefore))).upTo.minus(start)
	*parts.at(rest) -= all.calls + all.results
	parts.Calls += all.calls
	parts.Results += all.results - old.clearable
	parts.Cleared += old.standIns
}

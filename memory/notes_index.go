package memory

import (
	"crypto/sha256"
	"slices"
	"sort"
	"strings"
	"sync"

	"memplay/memory/text/prose"
)

// noteIndex finds the notes that a message names, in a time that does not grow with the number of entities.
// It only ever grows, so that every version of one conversation's Notes can share it.
type noteIndex struct {
	mu      sync.Mutex
	digests [][sha256.Size]byte // of Notes after each update
	changes int

	versions map[string][]indexedNote // by name, the oldest first
	phrases  prose.PhraseSet
	names    map[int][]string // that each of phrases stands for, by its number
	added    []numberedPhrase // in the order of their coming

	// read caches the phrases found in each message, by its digest, so that a message is not searched again on every turn.
	read map[[sha256.Size]byte]reading
}

type numberedPhrase struct {
	text   string
	number int
}

// reading lists the numbers of the phrases found in a message. among is how many phrases the index had at the time.
type reading struct {
	numbers []int
	among   int
}

type indexedNote struct {
	Note
	update int // Notes.Len when it was written
	order  int // among all changes
}

// addToIndex gives n an index that holds it. It builds a new one only where a conversation has branched, as after an undo.
// The earlier versions then move to that one, so that the old one can be freed.
func addToIndex(n *Notes) {
	if n.Earlier != nil && n.Earlier.index.Load() != nil {
		x := n.Earlier.index.Load()
		held := x.extend(n)
		if held {
			n.index.Store(x)
			return
		}
	}
	var updates []*Notes
	for ; n != nil; n = n.Earlier {
		updates = append(updates, n)
	}
	x := &noteIndex{versions: map[string][]indexedNote{}, names: map[int][]string{}, read: map[[sha256.Size]byte]reading{}}
	for _, update := range slices.Backward(updates) {
		x.extend(update)
		update.index.Store(x)
	}
}

// extend adds n's last update to an index that has the earlier ones. It reports false if another update has that place.
func (x *noteIndex) extend(n *Notes) (held bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if n.depth <= len(x.digests) {
		return x.digests[n.depth-1] == n.digest
	}
	x.digests = append(x.digests, n.digest)
	for _, note := range n.Last.Changes {
		if x.versions[note.Name] == nil {
			phrase := namingPhrase(note.Name)
			number := x.phrases.Add(phrase)
			x.added = append(x.added, numberedPhrase{text: phrase, number: number})
			x.names[number] = append(x.names[number], note.Name)
		}
		x.changes++
		x.versions[note.Name] = append(x.versions[note.Name], indexedNote{Note: note, update: n.depth, order: x.changes})
	}
	return true
}

// namingPhrase is the folded text by which a message names an entity: its first word if that can stand for it, or else all of it.
func namingPhrase(name string) string {
	whole := prose.Fold(name)
	if first, _, _ := strings.Cut(whole, " "); len(first) > 2 && !prose.IsFunctionWord(first) {
		return first
	}
	return whole
}

// namedIn returns the notes on whatever the messages name, as they stood after so many updates. The one that changed last comes last.
func (x *noteIndex) namedIn(messages []*Message, updates int) (notes []Note) {
	x.mu.Lock()
	defer x.mu.Unlock()
	var names []string
	if slices.ContainsFunc(messages, speaksOfUser) {
		names = append(names, UserEntity)
	}
	seen := map[int]bool{}
	for _, m := range messages {
		for _, number := range x.phrasesIn(m) {
			if !seen[number] {
				seen[number] = true
				names = append(names, x.names[number]...)
			}
		}
	}
	var found []indexedNote
	for _, name := range names {
		versions := x.versions[name]
		if n := sort.Search(len(versions), func(i int) bool { return versions[i].update > updates }); n > 0 {
			found = append(found, versions[n-1])
		}
	}
	slices.SortFunc(found, func(a, b indexedNote) int { return a.order - b.order })
	for _, note := range slices.Compact(found) {
		notes = append(notes, note.Note)
	}
	return notes
}

func (x *noteIndex) phrasesIn(m *Message) []int {
	r, known := x.read[m.digest]
	if known && r.among == len(x.added) {
		return r.numbers
	}
	if known {
		for _, phrase := range x.added[r.among:] {
			if prose.ContainsPhrase(m.Folded(), phrase.text) {
				r.numbers = append(r.numbers, phrase.number)
			}
		}
	} else {
		r.numbers = slices.Compact(slices.Sorted(x.phrases.In(m.Folded())))
	}
	if m.isRecorded() {
		x.read[m.digest] = reading{numbers: r.numbers, among: len(x.added)}
	}
	return r.numbers
}

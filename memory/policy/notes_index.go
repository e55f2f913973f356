package policy

import (
	"crypto/sha256"
	"slices"
	"sort"
	"strings"
	"sync"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// noteIndex finds the notes that a message names, in a time that does not grow with the number of entities.
// It only ever grows, so that every version of one conversation's history can share it.
type noteIndex struct {
	mu      sync.Mutex
	digests [][sha256.Size]byte // of the history after each update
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
	memory.Note
	update int // the history's Len when it was written
	order  int // among all changes
}

// namedIn returns the notes on whatever the messages name, ordered by their latest change, the oldest first. h may be nil.
func namedIn(h *memory.History, messages []*conversation.Message) []memory.Note {
	if h == nil {
		return nil
	}
	return indexOf(h).namedIn(messages, h.Len())
}

// indexOf returns an index that holds h. It builds a new one only where a conversation has branched, as after an undo.
// The earlier versions then move to that one, so that the old one can be freed.
func indexOf(h *memory.History) *noteIndex {
	var unindexed []*memory.History
	for ; h != nil && h.Index.Load() == nil; h = h.Earlier {
		unindexed = append(unindexed, h)
	}
	if h != nil {
		x, _ := h.Index.Load().(*noteIndex)
		held := x.extendAll(unindexed)
		if held {
			return x
		}
	}
	for ; h != nil; h = h.Earlier {
		unindexed = append(unindexed, h)
	}
	x := &noteIndex{versions: map[string][]indexedNote{}, names: map[int][]string{}, read: map[[sha256.Size]byte]reading{}}
	x.extendAll(unindexed)
	return x
}

// extendAll takes versions that follow those in the index, the newest first, and reports whether it then holds them all.
func (x *noteIndex) extendAll(versions []*memory.History) bool {
	for _, h := range slices.Backward(versions) {
		held := x.extend(h)
		if !held {
			return false
		}
		h.Index.Store(x)
	}
	return true
}

// extend adds n's last update to an index that has the earlier ones. It reports false if another update has that place.
func (x *noteIndex) extend(n *memory.History) (held bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if n.Len() <= len(x.digests) {
		return x.digests[n.Len()-1] == n.Digest()
	}
	x.digests = append(x.digests, n.Digest())
	for _, note := range memory.NotesIn(n.Last.Text) {
		if x.versions[note.Name] == nil {
			phrase := namingPhrase(note.Name)
			number := x.phrases.Add(phrase)
			x.added = append(x.added, numberedPhrase{text: phrase, number: number})
			x.names[number] = append(x.names[number], note.Name)
		}
		x.changes++
		x.versions[note.Name] = append(x.versions[note.Name], indexedNote{Note: note, update: n.Len(), order: x.changes})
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
func (x *noteIndex) namedIn(messages []*conversation.Message, updates int) (notes []memory.Note) {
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

func (x *noteIndex) phrasesIn(m *conversation.Message) []int {
	r, known := x.read[m.Digest()]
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
	if m.InTranscript() {
		x.read[m.Digest()] = reading{numbers: r.numbers, among: len(x.added)}
	}
	return r.numbers
}

var firstPerson = strings.Fields("i im me my mine myself we our us 我 私")

func speaksOfUser(m *conversation.Message) bool {
	return m.Role == conversation.User && slices.ContainsFunc(firstPerson, func(word string) bool { return prose.ContainsPhrase(m.Folded(), word) })
}

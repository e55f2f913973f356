package saved

import (
	"slices"
	"sync"

	"memplay/memory"
	"memplay/memory/policy/recall"
	"memplay/memory/text/prose"
)

// store has the proposals of one line of updates, numbered from 0. It only grows, so it serves every earlier state of that line too,
// and a turn takes no longer as the chats add up.
type store struct {
	mu      sync.RWMutex
	updates int
	entries []entry
	words   recall.Keywords
	// These have the numbers of entries, in order.
	all          []int
	byKey        map[key][]int
	byText       map[string][]int
	byImportance [importances][]int
}

type key struct{ subject, attribute string }

func (p Proposal) key() key { return key{subject: p.Subject, attribute: p.Attribute} }

type entry struct {
	Proposal
	// endedBy is the number of the entry that changes or repeats this one, or 0.
	endedBy    int
	isRepeated bool
}

// version is a store as of one update.
type version struct {
	*store
	count int
}

func newStore() *store { return &store{byKey: map[key][]int{}, byText: map[string][]int{}} }

// versionAt takes a history that may be nil.
func versionAt(h *memory.History) version {
	var unread []*memory.History
	for ; h != nil && h.Index.Load() == nil; h = h.Earlier {
		unread = append(unread, h)
	}
	v := version{store: newStore()}
	if h != nil {
		v = h.Index.Load().(version)
	}
	if unread == nil {
		return v
	}
	v.mu.Lock()
	if v.updates != h.Len() { // the store has gone on another way, as before an undo
		v.mu.Unlock()
		for ; h != nil; h = h.Earlier {
			unread = append(unread, h)
		}
		v.store = newStore()
		v.mu.Lock()
	}
	defer v.mu.Unlock()
	for _, next := range slices.Backward(unread) {
		for _, p := range ParseStored(next.Last.Text) {
			v.add(p)
		}
		v.updates, v.count = v.updates+1, len(v.entries)
		next.Index.Store(v)
	}
	return v
}

func (s *store) add(p Proposal) {
	number, text := len(s.entries), prose.Fold(p.Text)
	if same := s.latestOpen(s.byText[text], 1); len(same) > 0 && s.entries[same[0]].Subject == p.Subject {
		s.entries[same[0]].endedBy, s.entries[same[0]].isRepeated = number, true
	} else if old, isFound := s.changedBy(p); isFound {
		s.entries[old].endedBy = number
	}
	s.entries, s.all = append(s.entries, entry{Proposal: p}), append(s.all, number)
	s.words.AddStems(p.Subject + " " + p.Attribute + " " + p.Text)
	s.byKey[p.key()], s.byText[text] = append(s.byKey[p.key()], number), append(s.byText[text], number)
	s.byImportance[p.importance()] = append(s.byImportance[p.importance()], number)
}

// latestOpen returns those of the last so many numbers whose entries have not ended, the latest first.
func (s *store) latestOpen(numbers []int, most int) (open []int) {
	for _, n := range slices.Backward(numbers[max(0, len(numbers)-most):]) {
		if s.entries[n].endedBy == 0 {
			open = append(open, n)
		}
	}
	return open
}

// changedBy finds the fact that a proposal replaces. Of several with its subject and attribute, as two pets may be,
// that is the one with which it shares the most words, or else the latest. Two facts from one message both stand.
func (s *store) changedBy(p Proposal) (number int, isFound bool) {
	const mostRivals = 20
	most := -1
	for _, n := range s.latestOpen(s.byKey[p.key()], mostRivals) {
		if shared := SharedWords(p.Text, s.entries[n].Text); p.Changes && s.entries[n].Source < p.Source && shared > most {
			number, most = n, shared
		}
	}
	return number, most >= 0
}

// SharedWords counts the keywords of a that b has too.
func SharedWords(a, b string) (shared int) {
	others := recall.StemsOf(b)
	for _, stem := range recall.StemsOf(a) {
		if _, isShared := slices.BinarySearch(others, stem); isShared {
			shared++
		}
	}
	return shared
}

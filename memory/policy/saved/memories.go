package saved

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy/recall"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// Memories are those of one moment, with the corrections that had been made by then.
type Memories struct {
	version
	transcript conversation.Transcript
	// corrected is by number.
	corrected map[int]correction
}

// correction follows the message with the index after. Its text is empty for a deletion.
type correction struct {
	text  string
	after int
}

// In returns the memories in a history, which may be nil, of the messages t.
func In(h *memory.History, t conversation.Transcript) Memories {
	m := Memories{version: versionAt(h), transcript: t, corrected: map[int]correction{}}
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, index := range t.CorrectedAt() {
		for _, c := range t[index].Corrections {
			m.correct(c, index)
		}
	}
	return m
}

func (m Memories) correct(c conversation.Correction, after int) {
	for n, earlier := range m.corrected {
		if earlier.text == c.Old {
			m.corrected[n] = correction{text: c.New, after: after}
		}
	}
	for _, n := range m.byText[prose.Fold(c.Old)] {
		if _, isCorrected := m.corrected[n]; !isCorrected && n < m.count && m.entries[n].Source <= after {
			m.corrected[n] = correction{text: c.New, after: after}
		}
	}
}

// Memory is one as it stands.
type Memory struct {
	Proposal
	Number int
	// Speaker said it, on the day SaidOn. That is zero if the message has no time.
	Speaker conversation.Role
	SaidOn  time.Time
	// IsEnded is true if the memory with the number EndedBy has changed it, on the day Until.
	IsEnded bool
	EndedBy int
	Until   time.Time
	// IsEdited and IsDeleted are by hand. One that IsRepeated was said again, and the later memory stands for it.
	IsEdited, IsDeleted, IsRepeated bool
}

// IsStored reports whether any policy has it.
func (m Memory) IsStored() bool { return !m.IsDeleted && !m.IsRepeated }

// IsCurrent reports whether it is taken to be true now.
func (m Memory) IsCurrent() bool { return m.IsStored() && !m.IsEnded }

// Dated is its text, with the day that each phrase such as "next Friday" meant.
func (m Memory) Dated() string { return english.WithDates(m.Text, m.SaidOn) }

// Count is one more than the highest number.
func (m Memories) Count() int { return m.count }

// Get returns the one with a number.
func (m Memories) Get(number int) Memory {
	m.mu.RLock()
	defer m.mu.RUnlock()
	e := m.entries[number]
	got := Memory{Proposal: e.Proposal, Number: number, Speaker: m.transcript[e.Source].Role, SaidOn: m.transcript.TimeOf(e.Source)}
	if c, isCorrected := m.corrected[number]; isCorrected {
		got.IsDeleted, got.IsEdited, got.Text = c.text == "", c.text != "", cmp.Or(c.text, got.Text)
		if got.IsEdited && !e.isRepeated && m.entries[e.endedBy].Source <= c.after { // to edit it is to say that it holds
			e.endedBy = m.nextChange(e.key(), c.after)
		}
	}
	got.IsDeleted = got.IsDeleted || strings.Contains(got.Text, Removed)
	if e.endedBy > 0 && e.endedBy < m.count {
		got.IsEnded, got.IsRepeated = !e.isRepeated, e.isRepeated
		got.EndedBy, got.Until = e.endedBy, m.transcript.TimeOf(m.entries[e.endedBy].Source)
	}
	return got
}

// nextChange is the number of the first that changes a key after a message, or 0.
func (m Memories) nextChange(k key, after int) int {
	for _, n := range m.byKey[k] {
		if m.entries[n].Changes && m.entries[n].Source > after {
			return n
		}
	}
	return 0
}

// Latest yields them all, the newest first.
func (m Memories) Latest() iter.Seq[Memory] {
	return func(yield func(Memory) bool) {
		for n := m.count - 1; n >= 0 && yield(m.Get(n)); {
			n--
		}
	}
}

// From returns those of the message with an index.
func (m Memories) From(index int) (found []Memory) {
	m.mu.RLock()
	first, _ := slices.BinarySearchFunc(m.entries[:m.count], index, func(e entry, index int) int { return e.Source - index })
	m.mu.RUnlock()
	for n := first; n < m.count && m.Get(n).Source == index; n++ {
		found = append(found, m.Get(n))
	}
	return found
}

// Matching returns up to so many that share a word with a text or have one that may answer it, the best first.
// Those that were edited come before them, since the index has their old words.
func (m Memories) Matching(text string, most int) (found []Memory) {
	m.mu.RLock()
	numbers := m.words.Best(recall.WordsFor(text), m.count, most)
	m.mu.RUnlock()
	for _, n := range slices.Sorted(maps.Keys(m.corrected)) {
		if SharedWords(text, m.corrected[n].text) > 0 && !slices.Contains(numbers, n) {
			numbers = slices.Insert(numbers, 0, n)
		}
	}
	for _, n := range numbers {
		found = append(found, m.Get(n))
	}
	return found
}

// Current yields those that are, the newest first.
func (m Memories) Current() iter.Seq[Memory] {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.currentAmong(m.all)
}

// ByImportance is Current with a list for each degree of importance, the highest first.
func (m Memories) ByImportance() (lists []iter.Seq[Memory]) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, numbers := range m.byImportance {
		lists = append(lists, m.currentAmong(numbers))
	}
	return lists
}

func (m Memories) currentAmong(numbers []int) iter.Seq[Memory] {
	return func(yield func(Memory) bool) {
		end, _ := slices.BinarySearch(numbers, m.count)
		for i := m.lastOpen(numbers[:end]); i >= 0; i = m.lastOpen(numbers[:i]) {
			if one := m.Get(numbers[i]); one.IsCurrent() && !yield(one) {
				return
			}
		}
	}
}

// lastOpen finds the last of some numbers whose memory may be current, or returns -1. It is far quicker than Get, and most may have ended.
func (m Memories) lastOpen(numbers []int) int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for i, n := range slices.Backward(numbers) {
		if end := m.entries[n].endedBy; end == 0 || end >= m.count || m.corrected[n].text != "" {
			return i
		}
	}
	return -1
}

// Removed stands where a phrase was that the user has had forgotten. A memory that holds it counts as deleted,
// so that what it had changed does not become current again.
const Removed = "[forgotten]"

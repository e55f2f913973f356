package join

import (
	"cmp"
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"memplay/memory/formats/recording"
)

// Conversations are those that a call may join. They are indexed by what they hold, so that placing a call takes no longer
// among many than among few. It is not safe for concurrent use.
type Conversations struct {
	byID *simplelru.LRU[string, *entry]
	// byKey has the entries that hold each key, in the order in which they came to.
	byKey   map[key][]*entry
	changes int
	// latest has the few that changed last, the newest at the end.
	latest []*entry
}

// entry stands for one conversation through all its changes.
type entry struct {
	now *tracked
	// keys has those of every text that it has ever held, and endings, which only its present last messages give it.
	keys    map[key]bool
	endings []key
}

// MostConversations is how many are remembered. An older one is found only by its name.
const MostConversations = 1000

// A request is compared with so many conversations by its rarest keys, and with a few of the latest, which it may quote in any way.
const (
	mostCandidates = 16
	mostLatest     = 4
)

// New returns none.
func New() *Conversations { return newWithRoomFor(MostConversations) }

func newWithRoomFor(conversations int) *Conversations {
	cs := &Conversations{byKey: map[key][]*entry{}}
	cs.byID, _ = simplelru.NewLRU(conversations, cs.forget) // fails only on a size below 1
	return cs
}

// Recording returns that of a conversation, or nil if it is not known.
func (cs *Conversations) Recording(id string) *recording.Recording {
	if c := cs.named(id); c != nil {
		return c.Recording
	}
	return nil
}

func (cs *Conversations) named(id string) *tracked {
	if e, known := cs.byID.Peek(id); known {
		return e.now
	}
	return nil
}

// Set gives a conversation its latest recording. One that is nil or empty removes it.
func (cs *Conversations) Set(id string, r *recording.Recording) {
	if old := cs.named(id); r == nil || len(r.Transcript) == 0 || old != nil && len(r.Calls) < len(old.Calls) {
		cs.byID.Remove(id)
	}
	if r == nil || len(r.Transcript) == 0 {
		return
	}
	e, known := cs.byID.Peek(id)
	if !known {
		e = &entry{keys: map[key]bool{}}
	}
	old := e.now
	cs.changes++
	e.now = newConversation(id, r, old)
	e.now.changed, e.now.hasHeld = cs.changes, e.keys
	for _, k := range e.endings {
		cs.remove(e, k)
	}
	e.endings = endingKeys(e.now.messages)
	for _, k := range append(e.now.keysSince(old), e.endings...) {
		if !e.keys[k] {
			e.keys[k], cs.byKey[k] = true, append(cs.byKey[k], e)
		}
	}
	cs.byID.Add(id, e)
	cs.latest = without(cs.latest, e)
	cs.latest = append(cs.latest[max(0, len(cs.latest)+1-mostLatest):], e)
}

func (cs *Conversations) forget(_ string, e *entry) {
	for k := range e.keys {
		cs.remove(e, k)
	}
	cs.latest = without(cs.latest, e)
}

func (cs *Conversations) remove(e *entry, k key) {
	delete(e.keys, k)
	if cs.byKey[k] = without(cs.byKey[k], e); len(cs.byKey[k]) == 0 {
		delete(cs.byKey, k)
	}
}

func without(entries []*entry, gone *entry) []*entry {
	return slices.DeleteFunc(entries, func(e *entry) bool { return e == gone })
}

func (cs *Conversations) anyHolds(k key) bool { return cs.byKey[k] != nil }

// sharing returns the conversations that hold the rarest of some keys, and the latest ones. The one that changed last comes first.
// Of a key that many hold, it takes the oldest and the newest.
func (cs *Conversations) sharing(keys []key) (found []*tracked) {
	var lists [][]*entry
	for _, k := range keys {
		if list := cs.byKey[k]; list != nil {
			lists = append(lists, list)
		}
	}
	slices.SortStableFunc(lists, func(a, b []*entry) int { return len(a) - len(b) })
	take := func(entries []*entry) {
		for _, e := range entries {
			if !slices.Contains(found, e.now) {
				found = append(found, e.now)
			}
		}
	}
	for i := 0; i < len(lists) && len(found) < mostCandidates; i++ {
		half := min(len(lists[i]), mostCandidates/2)
		take(lists[i][:half])
		take(lists[i][len(lists[i])-half:])
	}
	take(cs.latest)
	slices.SortFunc(found, func(a, b *tracked) int { return cmp.Compare(b.changed, a.changed) })
	return found
}

package memory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync/atomic"
)

// UserEntity is the name under which notes on the user are kept. "I", "me" and "my" name it.
const UserEntity = "User"

// Note is what is known of one entity.
type Note struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// NoteUpdate is one call that read the messages [From, To) and rewrote some notes.
type NoteUpdate struct {
	From    int    `json:"from"`
	To      int    `json:"to"`
	Known   []Note `json:"known,omitempty"` // the notes that the call was given
	Output  string `json:"output,omitempty"`
	Changes []Note `json:"changes,omitempty"`
	Call    Call   `json:"call"`
	// Turn is the one that ends at To. It is 0 in a conversation without tools.
	Turn int `json:"turn,omitempty"`
}

// Notes is every update since the last reset, as a list that shares its past. Nil is no notes.
type Notes struct {
	Last    NoteUpdate
	Earlier *Notes
	depth   int
	digest  [sha256.Size]byte
	index   atomic.Pointer[noteIndex]
}

// With returns n and one more update. A failed update changes nothing.
func (n *Notes) With(u NoteUpdate) *Notes {
	if u.Call.Failure != "" {
		return n
	}
	next := &Notes{
		Last:    u,
		Earlier: n,
		depth:   n.Len() + 1,
		digest:  sha256.Sum256(fmt.Appendf(nil, "%x %d %d %q", n.Digest(), u.From, u.To, u.Changes)),
	}
	addToIndex(next)
	return next
}

// Len is the number of updates.
func (n *Notes) Len() int {
	if n == nil {
		return 0
	}
	return n.depth
}

// Digest identifies the notes and their history in constant time.
func (n *Notes) Digest() (digest [sha256.Size]byte) {
	if n == nil {
		return digest
	}
	return n.digest
}

// Entity is a name with the versions of its note, the newest first.
type Entity struct {
	Name     string
	Versions []NoteVersion
}

// NoteVersion is a note as it stood after a turn.
type NoteVersion struct {
	Turn int
	Text string
}

// Entities returns every entity, the one that changed last first.
func (n *Notes) Entities() (entities []Entity) {
	position := map[string]int{}
	for ; n != nil; n = n.Earlier {
		for _, note := range slices.Backward(n.Last.Changes) {
			if _, seen := position[note.Name]; !seen {
				position[note.Name] = len(entities)
				entities = append(entities, Entity{Name: note.Name})
			}
			e := &entities[position[note.Name]]
			e.Versions = append(e.Versions, NoteVersion{Turn: cmp.Or(n.Last.Turn, plainTurnEndingAt(n.Last.To)), Text: note.Text})
		}
	}
	return entities
}

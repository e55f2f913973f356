// Package join decides which conversation a call belongs to, and what in it is new, although it may repeat only a part of the history.
package join

import (
	"cmp"
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
)

// Call is a request with its answer.
type Call struct {
	Messages []memory.ChatMessage
	Tools    string
	Answer   memory.ChatMessage
	// Conversation is the id of the one that the application named, or is empty.
	Conversation string
	// Continues is the id of the conversation whose response the request is chained to, or is empty.
	Continues string
	// IsRetry is true if the client says that it has sent this before, and that attempt is not known to have failed.
	IsRetry bool
	recording.Details
}

// Placement is what to add to which conversation.
type Placement struct {
	// Conversation is empty if the call starts a new one that the application has not named.
	Conversation string
	recording.Addition
	// Considered has the ids of the conversations that led to it. If one has changed since, the call must be placed again.
	Considered []string
}

// Conversations are those that a call may join. The zero value has none. It is not safe for concurrent use.
type Conversations struct {
	// all has the one that was last added to first.
	all []*conversation
}

// MostConversations is how many are remembered. An older one is found only by its name.
const MostConversations = 1000

// Recording returns that of a conversation, or nil if it is not known.
func (cs *Conversations) Recording(id string) *recording.Recording {
	if c := cs.named(id); c != nil {
		return c.Recording
	}
	return nil
}

func (cs *Conversations) named(id string) *conversation {
	if i := slices.IndexFunc(cs.all, func(c *conversation) bool { return c.id == id }); i >= 0 {
		return cs.all[i]
	}
	return nil
}

// Set gives a conversation its latest recording. One that is nil or empty removes it.
func (cs *Conversations) Set(id string, r *recording.Recording) {
	old := cs.named(id)
	cs.all = slices.DeleteFunc(cs.all, func(c *conversation) bool { return c == old })
	if r != nil && len(r.Transcript) > 0 {
		cs.all = slices.Insert(cs.all[:min(len(cs.all), MostConversations-1)], 0, newConversation(id, r, old))
	}
}

// Place works out where a call belongs. It changes nothing.
func (cs *Conversations) Place(call Call) Placement {
	r, candidates := newRequest(call), cs.candidatesFor(call)
	if i := slices.IndexFunc(candidates, r.repeatsLastRequestOf); i >= 0 {
		return r.asRetryIn(candidates[i])
	}
	if overlaps := r.overlapsWith(candidates); overlaps != nil {
		return r.placeByOverlap(overlaps)
	}
	return r.placeWithoutOverlap(candidates)
}

func (cs *Conversations) candidatesFor(call Call) []*conversation {
	id := cmp.Or(call.Conversation, call.Continues)
	if id == "" {
		return cs.all
	}
	if c := cs.named(id); c != nil {
		return []*conversation{c}
	}
	return nil
}

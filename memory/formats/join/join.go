// Package join decides which conversation a call belongs to, and what in it is new, although it may repeat only a part of the history.
// It goes by the shape of calls and by what later requests go on from, and reads no words. The watcher and the importers of logs share it.
package join

import (
	"cmp"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// Call is a request with its answer.
type Call struct {
	Messages []conversation.ChatMessage
	Tools    string
	Answer   conversation.ChatMessage
	// Conversation is the id of the one that the application named, or is empty.
	Conversation string
	// Continues is the id of the conversation whose history the provider put before the request, or is empty.
	Continues string
	// IsRetry is true if the client says that it has sent this before, and that attempt is not known to have failed.
	IsRetry bool
	// IsNewTurn is true if a log has only the user's input, and not the prompt that it became.
	IsNewTurn bool
	// ProvidersSummary is the text of the system message that stands for a summary by the provider, or is empty.
	ProvidersSummary string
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

// Place works out where a call belongs, and changes nothing. If it returns a move, that is to be made, and the call placed again.
func (cs *Conversations) Place(call Call) (Placement, *Move) {
	r := cs.newRequest(call)
	candidates := r.candidates(r.keysOfHistory)
	if i := slices.IndexFunc(candidates, r.repeatsLastRequestOf); i >= 0 {
		return r.asRetryIn(candidates[i]), nil
	}
	var p Placement
	overlaps := r.overlapsWith(candidates)
	if overlaps != nil {
		p = r.placeByOverlap(overlaps)
	} else {
		p = r.placeWithoutOverlap(r.candidates(r.keysOfTexts))
	}
	switch target := cs.named(p.Conversation); {
	case target != nil && !p.IsSideCall:
		return p, r.misplacedFrom(target, p)
	case overlaps != nil: // a summary that was not known for one may be all that stands against the overlap
		return p, r.misplacedSummaryOf(cs.named(overlaps[0].id), r.asRequest(overlaps[0]))
	}
	return p, nil
}

// candidates are the conversation that the application has named, or else those that share most with some keys.
func (r *request) candidates(keys func() []key) []*tracked {
	id := cmp.Or(r.Conversation, r.Continues)
	if id == "" {
		return r.known.sharing(keys())
	}
	if c := r.known.named(id); c != nil {
		return []*tracked{c}
	}
	return nil
}

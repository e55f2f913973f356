package inspection

import (
	"context"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/lab"
)

// Subject is a memory in which facts are followed: a chat's own, or a lane's.
type Subject struct {
	Chat *chat.Chat
	// Lane is nil for the chat's own memory.
	Lane     *memory.Settings
	Timeline lab.Timeline
	// Now is the memory that the next turn would start from.
	Now   memory.Memory
	Facts []*lab.Fact
	// Prices are read only where the model can be asked.
	Prices cost.Prices
}

// At returns memory after a turn, or Now if there is no such turn.
func (s Subject) At(turn int) memory.Memory {
	if turn < 1 || turn > len(s.Chat.History) {
		return s.Now
	}
	return s.Timeline.After(turn)
}

// OwnSubject is a chat's own memory with its tracked facts.
func OwnSubject(c *chat.Chat, timeline lab.Timeline) Subject {
	return Subject{Chat: c, Timeline: timeline, Now: c.Memory, Facts: lab.Track(c.Memory.Transcript, c.Probes)}
}

// Locate says where memory holds each of the facts after a turn, or now if that is 0.
func (s Subject) Locate(ctx context.Context, turn int) (all []lab.Whereabouts) {
	m := s.At(turn)
	for _, f := range s.Facts {
		all = append(all, s.Timeline.Locate(ctx, f, m))
	}
	return all
}

// Kept counts the facts that Locate finds.
func (s Subject) Kept(ctx context.Context, turn int) (kept int) {
	for _, where := range s.Locate(ctx, turn) {
		if where.Kept() {
			kept++
		}
	}
	return kept
}

package lab

import (
	"context"
	"sync/atomic"

	"memplay/memory"
)

// sharedNotes lets the replays of one conversation reuse the built-in model's notes, which are slow to take
// and the same under most settings. A real model's have the call cache. A nil value shares nothing.
type sharedNotes struct{ latest atomic.Pointer[takenNotes] }

// takenNotes has the update of each turn of one replay, or nil for a turn that made none.
type takenNotes struct {
	settings *memory.Settings
	byTurn   []*memory.NoteUpdate
}

// noteTaker updates memory after each turn of one replay.
type noteTaker struct {
	takenNotes
	// earlier is nil unless another replay has taken the same notes.
	earlier *takenNotes
	// shared is nil if the notes are not to be shared.
	shared *sharedNotes
}

func (s *sharedNotes) takerFor(m memory.Memory) *noteTaker {
	if s == nil || !m.TakesNotes() || m.Settings.Summarizer != memory.Builtin {
		return &noteTaker{}
	}
	taker := &noteTaker{takenNotes: takenNotes{settings: m.Settings}, shared: s}
	// The way of counting changes no note, but it does change the bill of its call.
	if latest := s.latest.Load(); latest != nil && m.SameNotes(memory.Memory{Settings: latest.settings}) &&
		m.Settings.Counting == latest.settings.Counting {
		taker.earlier = latest
	}
	return taker
}

// updateMemory is Turn.UpdateMemory.
func (n *noteTaker) updateMemory(ctx context.Context, roles memory.Roles, t memory.Turn) memory.Turn {
	if n.earlier == nil {
		t = t.UpdateMemory(ctx, roles)
	} else {
		noted := n.earlier.byTurn[t.Number()-1]
		t = t.WithMemoryUpdate(nil, noted).UpdateMemory(ctx, roles)
		t.Noted = noted
	}
	if n.shared != nil {
		n.byTurn = append(n.byTurn, t.Noted)
	}
	return t
}

// finish takes the end of a replay that has run every turn.
func (n *noteTaker) finish() {
	if n.shared != nil {
		n.shared.latest.Store(&takenNotes{settings: n.settings, byTurn: n.byTurn})
	}
}

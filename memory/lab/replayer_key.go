package lab

import (
	"crypto/sha256"
	"io"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
)

// ReplayerKey is all that the result of a replay depends on besides its settings.
type ReplayerKey struct {
	owner, defaultModel string
	transcript, facts   [sha256.Size]byte
	edit                memory.Edit
	latest              time.Time
	// lastSent and otherCalls tell apart two recordings of the same messages.
	lastSent   *conversation.SentPrompt
	otherCalls int
}

// Key lets results be remembered.
func (r *Replayer) Key() ReplayerKey {
	facts := sha256.New()
	for _, f := range r.Facts {
		_, _ = io.WriteString(facts, f.Key()) // a hash takes every write
	}
	key := ReplayerKey{
		owner: r.Client.Owner, defaultModel: r.DefaultModel, otherCalls: len(r.OtherCalls), latest: r.Transcript.LatestTime(),
		transcript: r.Transcript.WholeDigest(), facts: [sha256.Size]byte(facts.Sum(nil)),
	}
	if r.Edit != nil {
		key.edit = *r.Edit
	}
	if n := len(r.Transcript); n > 0 {
		key.lastSent = r.Transcript[n-1].Sent
	}
	return key
}

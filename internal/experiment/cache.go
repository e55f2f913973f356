package experiment

import (
	"crypto/sha256"
	"io"

	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/internal/presetmatch"
	"memplay/internal/sizedcache"
	"memplay/memory"
	"memplay/memory/lab"
)

// Cache remembers recent results, so that another turn, target or price does not repeat the work. Losing it costs only time.
type Cache struct {
	findings *lru.Cache[conversationKey, *lab.Findings]
	replays  *sizedcache.Cache[replayKey, *lab.Replay]
	policies *lru.Cache[policyKey, presetmatch.Finding]
}

// NewCache returns an empty cache, which any number of experiments may share.
func NewCache() *Cache {
	findings, _ := lru.New[conversationKey, *lab.Findings](256) // fails only on a size below 1
	policies, _ := lru.New[policyKey, presetmatch.Finding](16)
	return &Cache{findings: findings, policies: policies, replays: sizedcache.New[replayKey](replaysBudget, replaySize)}
}

// replaysBudget is in bytes, by the estimate of replaySize.
const replaysBudget = 256 << 20

// replaySize counts the messages too, which a replay keeps alive after their chat has closed.
func replaySize(r *lab.Replay) (size int) {
	for _, t := range r.Turns {
		size += 2<<10 + 2*(len(t.Input().Content)+len(t.Reply().Content))
		if t.Fold != nil {
			size += len(t.Fold.Text)
		}
	}
	return size
}

// conversationKey is all that a result depends on besides its settings.
type conversationKey struct {
	owner             string
	transcript, facts [sha256.Size]byte
	edit              memory.Edit
	// lastSent tells apart two recordings of the same messages.
	lastSent *memory.SentPrompt
}

type replayKey struct {
	conversationKey
	settings memory.Settings
}

func keyOf(owner string, r *lab.Replayer) conversationKey {
	facts := sha256.New()
	for _, f := range r.Facts {
		_, _ = io.WriteString(facts, f.Key()) // a hash takes every write
	}
	key := conversationKey{owner: owner, transcript: r.Transcript.Digest(), facts: [sha256.Size]byte(facts.Sum(nil))}
	if r.Edit != nil {
		key.edit = *r.Edit
	}
	if n := len(r.Transcript); n > 0 {
		key.lastSent = r.Transcript[n-1].Sent
	}
	return key
}

func (c *Cache) findingsOn(key conversationKey) *lab.Findings {
	findings, known := c.findings.Get(key)
	if !known {
		findings = &lab.Findings{}
		c.findings.Add(key, findings)
	}
	return findings
}

package experiment

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/memory"
	"memplay/memory/formats/sizedcache"
	"memplay/memory/lab"
	"memplay/memory/lab/presetmatch"
)

// Cache remembers recent results, so that another turn, target or price does not repeat the work. Losing it costs only time.
type Cache struct {
	replays  *sizedcache.Cache[replayKey, *lab.Replay]
	policies *lru.Cache[policyKey, presetmatch.Report]
	bills    *lru.Cache[billKey, RecordedBill]
}

// NewCache returns an empty cache, which any number of experiments may share.
func NewCache() *Cache {
	policies, _ := lru.New[policyKey, presetmatch.Report](16) // fails only on a size below 1
	bills, _ := lru.New[billKey, RecordedBill](500)
	return &Cache{bills: bills, policies: policies, replays: sizedcache.New[replayKey](replaysBudget, replaySize)}
}

// replaysBudget is in bytes, by the estimate of replaySize.
const replaysBudget = 256 << 20

// replaySize counts the messages too, which a replay keeps alive after their chat has closed.
func replaySize(r *lab.Replay) (size int) {
	for _, t := range r.Turns {
		size += 2<<10 + 2*(len(t.Input().Content)+len(t.Reply().Content))
		for _, u := range t.Updates {
			size += len(u.Text)
		}
	}
	return size
}

type replayKey struct {
	conversation lab.ReplayerKey
	settings     memory.Settings
}

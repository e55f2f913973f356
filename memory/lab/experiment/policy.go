package experiment

import (
	"context"

	"memplay/memory/chat"
	"memplay/memory/lab/presetmatch"
)

// policyKey changes with every call that is recorded, and with every change of the chat's settings.
type policyKey struct {
	chat     chat.Ref
	revision int64
}

// PolicyOf looks for the presets that reproduce a watched chat.
func PolicyOf(ctx context.Context, c *chat.Chat, cache *Cache) presetmatch.Report {
	key := policyKey{chat: c.Ref(), revision: c.Revision}
	finding, known := cache.policies.Get(key)
	if !known {
		finding = presetmatch.Find(ctx, c.Memory.Transcript, c.Settings)
		cache.policies.Add(key, finding)
	}
	return finding
}

package cassandra

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"memplay/memory/chat"
)

// Cassandra expires each cell separately, so a chat exists for as long as its head does. Each write gives the head a TTL, called its life.
// The other rows get twice that TTL, and are written again when less than 1.25 lives are left, so they always outlast the head.

// longestLife keeps twice a life from reaching 2038, beyond which Cassandra may refuse an expiry.
// A chat with a longer TTL is stored without one.
const longestLife = 2 * 365 * 24 * time.Hour

// lifeOf returns the TTL of a chat's head in seconds, or 0 if it never expires. The service hides a chat once its own TTL is over;
// the extra time lets a turn finish that began just before.
func (s *Store) lifeOf(h chat.Head) int {
	ttl := cmp.Or(h.TTL, s.ttl)
	if ttl > longestLife {
		return 0
	}
	return int(math.Ceil((ttl + min(ttl/2, 10*time.Minute)).Seconds()))
}

// needsRefresh reports whether the chat's other rows must be written again: after three quarters of a life,
// or when the server's TTL has changed. The last quarter allows for clocks that differ.
func (h head) needsRefresh(life int) bool {
	return life != h.life || life > 0 && time.Since(time.Unix(0, h.refreshed)) > time.Duration(life)*time.Second*3/4
}

func longer(a, b int) (life int) {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)
}

func (s *Store) refresh(ctx context.Context, h head, life int) error {
	h.life = life
	rows, err := s.readRows(ctx, h)
	if err != nil {
		return err
	}
	return errors.Join(s.writeRows(ctx, h, rows), s.copyCache(ctx, h.key(), h), s.addToOwned(ctx, h))
}

// Idle returns no chats, because Cassandra removes them.
func (s *Store) Idle(context.Context, time.Time, time.Duration) ([]chat.Head, error) { return nil, nil }

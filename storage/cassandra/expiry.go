package cassandra

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"memplay/memory/chat"
)

// Cassandra expires each cell by itself. A chat's head decides: each write gives it one life. The other rows are
// written for two lives, and written anew only when less than a life and a quarter is left, so they always outlast the head.

// longestLife keeps two lives clear of 2038, beyond which Cassandra may refuse an expiry. A chat with more has no native expiry.
const longestLife = 2 * 365 * 24 * time.Hour

// lifeOf is in seconds, or 0 for good. The service hides a chat once its TTL is over;
// the grace beyond that is for a turn which began just before.
func (s *Store) lifeOf(h chat.Head) int {
	ttl := cmp.Or(h.TTL, s.ttl)
	if ttl > longestLife {
		return 0
	}
	return int(math.Ceil((ttl + min(ttl/2, 10*time.Minute)).Seconds()))
}

// needsRefresh is also true when the server's TTL has changed. The last quarter allows for clocks that differ.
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
	return errors.Join(s.writeRows(ctx, h, rows), s.copyCache(ctx, h.key(), h), s.list(ctx, h))
}

// Idle returns no chats, because Cassandra removes them.
func (s *Store) Idle(context.Context, time.Time, time.Duration) ([]chat.Head, error) { return nil, nil }

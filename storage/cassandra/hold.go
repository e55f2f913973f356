package cassandra

import (
	"context"
	"sync"
	"time"

	"memplay/memory/chat"
)

// holdSeconds is how long a chat stays held by a server that has died.
const holdSeconds = 6

func holdKey(ref chat.Ref) string { return ref.Owner + "/" + ref.ID }

// Held reports whether any server has a lease on the chat.
func (s *Store) Held(ctx context.Context, ref chat.Ref) (bool, error) {
	var holder int64
	err := optional(ctx, s.plain(`SELECT holder FROM holds WHERE chat = ?`, holdKey(ref)), &holder)
	return holder != 0, err
}

// Hold takes a lease on the chat, and renews it until release.
func (s *Store) Hold(ctx context.Context, ref chat.Ref) (release func(), err error) {
	key, holder, lasting := holdKey(ref), randomMarker(), context.WithoutCancel(ctx)
	take := func(from *int64) (bool, error) {
		return s.swap(
			lasting,
			s.session.Query(`UPDATE holds USING TTL ? SET holder = ? WHERE chat = ? IF holder = ?`, holdSeconds, holder, key, from),
			s.session.Query(`SELECT holder FROM holds WHERE chat = ?`, key),
			holder,
		)
	}
	for {
		// Those who wait only read, or they would contend with the holder.
		if held, err := s.Held(ctx, ref); err != nil {
			return nil, err
		} else if !held {
			if taken, err := take(nil); err != nil {
				return nil, err
			} else if taken {
				break
			}
		}
		if err := backOff(ctx, 40*time.Millisecond); err != nil {
			return nil, err
		}
	}

	// If a renewal or the release fails, the lease runs out by itself, and the revision still guards the chat.
	held, stop := context.WithCancel(lasting)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for backOff(held, holdSeconds*time.Second/4) == nil {
			_, _ = take(&holder)
		}
	})
	return func() {
		stop()
		renewing.Wait()
		_, _ = s.session.Query(`DELETE FROM holds WHERE chat = ? IF holder = ?`, key, holder).MapScanCASContext(lasting, map[string]any{})
	}, nil
}

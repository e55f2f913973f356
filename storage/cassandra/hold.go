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
	err := scanOptional(ctx, s.idempotent(`SELECT holder FROM holds WHERE chat = ?`, holdKey(ref)), &holder)
	return holder != 0, err
}

// Hold takes a lease on the chat, and renews it until release.
func (s *Store) Hold(ctx context.Context, ref chat.Ref) (release func(), err error) {
	key := holdKey(ref)
	holder := randomMarker()
	uncancelled := context.WithoutCancel(ctx)
	take := func(from *int64) (bool, error) {
		change := s.session.Query(`UPDATE holds USING TTL ? SET holder = ? WHERE chat = ? IF holder = ?`, holdSeconds, holder, key, from)
		readHolder := s.session.Query(`SELECT holder FROM holds WHERE chat = ?`, key)
		return s.swap(uncancelled, change, readHolder, holder)
	}
	for {
		// A server that waits only reads the lease, because its writes would contend with the holder's.
		held, err := s.Held(ctx, ref)
		if err != nil {
			return nil, err
		}
		if !held {
			taken, err := take(nil)
			if err != nil {
				return nil, err
			}
			if taken {
				break
			}
		}
		if err := backOff(ctx, 40*time.Millisecond); err != nil {
			return nil, err
		}
	}

	// If a renewal or the release fails, the lease runs out by itself, and the revision still guards the chat.
	untilRelease, stop := context.WithCancel(uncancelled)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for backOff(untilRelease, holdSeconds*time.Second/4) == nil {
			_, _ = take(&holder)
		}
	})
	return func() {
		stop()
		renewing.Wait()
		_, _ = s.session.Query(`DELETE FROM holds WHERE chat = ? IF holder = ?`, key, holder).MapScanCASContext(uncancelled, map[string]any{})
	}, nil
}

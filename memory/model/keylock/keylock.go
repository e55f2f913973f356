// Package keylock provides a separate lock for each key.
package keylock

import (
	"context"
	"sync"
)

// Locks is a mutex for each key, whose wait can be cancelled. The zero value is ready to use.
type Locks[K comparable] struct {
	mu   sync.Mutex
	busy map[K]chan struct{} // closed on release
}

// Acquire waits until nobody holds the key, or ctx ends.
func (l *Locks[K]) Acquire(ctx context.Context, key K) (unlock func(), err error) {
	for {
		unlock, released := l.Try(key)
		if unlock != nil {
			return unlock, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Try takes the lock if it is free, and returns unlock. Otherwise it returns a channel that closes when the lock is released.
func (l *Locks[K]) Try(key K) (unlock func(), released <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if done, ok := l.busy[key]; ok {
		return nil, done
	}
	if l.busy == nil {
		l.busy = map[K]chan struct{}{}
	}
	done := make(chan struct{})
	l.busy[key] = done
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.busy, key)
		close(done)
	}, nil
}

// Held reports whether anyone holds the key.
func (l *Locks[K]) Held(key K) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.busy[key] != nil
}

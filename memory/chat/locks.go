package chat

import (
	"context"
	"sync"
)

// locks holds a mutex for each chat in use. Waiting for one can be cancelled.
type locks struct {
	mu   sync.Mutex
	busy map[Ref]chan struct{} // closed on release
}

func (l *locks) acquire(ctx context.Context, id Ref) (unlock func(), err error) {
	for {
		unlock, released := l.try(id)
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

// try returns either the means to unlock, or a channel that closes when the holder lets go.
func (l *locks) try(id Ref) (unlock func(), released <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if done, ok := l.busy[id]; ok {
		return nil, done
	}
	if l.busy == nil {
		l.busy = map[Ref]chan struct{}{}
	}
	done := make(chan struct{})
	l.busy[id] = done
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.busy, id)
		close(done)
	}, nil
}

func (l *locks) held(id Ref) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.busy[id] != nil
}

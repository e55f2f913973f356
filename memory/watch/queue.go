package watch

import (
	"context"
	"sync"
)

// The queue holds so many calls and bytes. Past either, a call is missed rather than kept waiting.
const (
	mostQueued      = 10_000
	mostQueuedBytes = 256 << 20
)

// queue passes copies to the recorder.
type queue struct {
	calls chan queued

	mu     sync.Mutex
	bytes  int
	closed bool
	// lastDone is closed when the latest call has been dealt with.
	lastDone chan struct{}
}

type queued struct {
	call *Copy
	size int
	done chan struct{}
}

func newQueue() *queue {
	q := &queue{calls: make(chan queued, mostQueued), lastDone: make(chan struct{})}
	close(q.lastDone)
	return q
}

// add never waits, and reports whether there was room.
func (q *queue) add(call *Copy) bool {
	next := queued{call: call, size: call.size(), done: make(chan struct{})}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || len(q.calls) == mostQueued || q.bytes+next.size > mostQueuedBytes {
		return false
	}
	q.bytes, q.lastDone = q.bytes+next.size, next.done
	q.calls <- next
	return true
}

// each gives every call to take, in order, until the queue is closed and empty.
func (q *queue) each(take func(*Copy)) {
	for next := range q.calls {
		take(next.call)
		q.mu.Lock()
		q.bytes -= next.size
		q.mu.Unlock()
		close(next.done)
	}
}

// wait returns once the calls that are in the queue now have been dealt with, or ctx ends.
func (q *queue) wait(ctx context.Context) {
	q.mu.Lock()
	done := q.lastDone
	q.mu.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.closed = true
		close(q.calls)
	}
}

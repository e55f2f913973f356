package room

import (
	"context"
	"slices"
	"sync"
)

// fairQueue admits a limited number of people at once, each to at most one place. When someone leaves, their other requests
// move to the back, so that ten requests from one person delay another person by only one.
type fairQueue struct {
	mu      sync.Mutex
	places  int
	served  map[string]bool
	waiting []*waiter
	moved   signal
}

type waiter struct{ person string }

func newFairQueue(places int) *fairQueue {
	return &fairQueue{places: places, served: map[string]bool{}}
}

// enter waits for a place. While it does, it tells report how many others wait in front.
func (q *fairQueue) enter(ctx context.Context, person string, report func(ahead int)) (leave func(), err error) {
	w, told := &waiter{person: person}, -1
	q.mu.Lock()
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()
	for {
		ahead, moved := q.advance(w)
		if moved == nil {
			return func() { q.leave(person) }, nil
		}
		if ahead != told {
			told = ahead
			report(ahead)
		}
		select {
		case <-moved:
		case <-ctx.Done():
			q.mu.Lock()
			defer q.mu.Unlock()
			q.drop(w)
			return nil, ctx.Err()
		}
	}
}

// advance gives w a place if it is next. Otherwise it returns a channel that closes when the queue changes.
func (q *fairQueue) advance(w *waiter) (ahead int, moved <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	others := map[string]bool{}
	for _, other := range q.waiting[:slices.Index(q.waiting, w)] {
		if !q.served[other.person] {
			others[other.person] = true
		}
	}
	if len(others) > 0 || q.served[w.person] || len(q.served) == q.places {
		return len(others), q.moved.next()
	}
	q.served[w.person] = true
	q.drop(w)
	return 0, nil
}

func (q *fairQueue) drop(w *waiter) {
	q.waiting = slices.DeleteFunc(q.waiting, func(other *waiter) bool { return other == w })
	q.moved.fire()
}

func (q *fairQueue) leave(person string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.served, person)
	var theirs, others []*waiter
	for _, w := range q.waiting {
		if w.person == person {
			theirs = append(theirs, w)
		} else {
			others = append(others, w)
		}
	}
	q.waiting = slices.Concat(others, theirs)
	q.moved.fire()
}

// signal is a condition variable that can be waited on in a select. Its owner's mutex guards it.
type signal struct{ fired chan struct{} }

func (s *signal) next() <-chan struct{} {
	if s.fired == nil {
		s.fired = make(chan struct{})
	}
	return s.fired
}

func (s *signal) fire() {
	if s.fired != nil {
		close(s.fired)
		s.fired = nil
	}
}

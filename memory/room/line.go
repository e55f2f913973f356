package room

import (
	"context"
	"slices"
	"sync"
)

// line lets so many people at a thing at once, one place each, in turn. Whoever has just had a turn
// goes to the back, so that ten requests from one person hold up another's by one.
type line struct {
	mu      sync.Mutex
	places  int
	served  map[string]bool
	waiting []*ticket
	moved   signal
}

type ticket struct{ person string }

func newLine(places int) *line { return &line{places: places, served: map[string]bool{}} }

// enter waits for a place. While it does, it tells report how many others wait in front.
func (l *line) enter(ctx context.Context, person string, report func(ahead int)) (leave func(), err error) {
	t, told := &ticket{person: person}, -1
	l.mu.Lock()
	l.waiting = append(l.waiting, t)
	l.mu.Unlock()
	for {
		ahead, moved := l.advance(t)
		if moved == nil {
			return func() { l.leave(person) }, nil
		}
		if ahead != told {
			told = ahead
			report(ahead)
		}
		select {
		case <-moved:
		case <-ctx.Done():
			l.mu.Lock()
			defer l.mu.Unlock()
			l.drop(t)
			return nil, ctx.Err()
		}
	}
}

// advance gives t a place if it is next. Otherwise it returns a channel that closes when the line moves.
func (l *line) advance(t *ticket) (ahead int, moved <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	others := map[string]bool{}
	for _, other := range l.waiting[:slices.Index(l.waiting, t)] {
		if !l.served[other.person] {
			others[other.person] = true
		}
	}
	if len(others) > 0 || l.served[t.person] || len(l.served) == l.places {
		return len(others), l.moved.next()
	}
	l.served[t.person] = true
	l.drop(t)
	return 0, nil
}

func (l *line) drop(t *ticket) {
	l.waiting = slices.DeleteFunc(l.waiting, func(other *ticket) bool { return other == t })
	l.moved.fire()
}

func (l *line) leave(person string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.served, person)
	var theirs, others []*ticket
	for _, t := range l.waiting {
		if t.person == person {
			theirs = append(theirs, t)
		} else {
			others = append(others, t)
		}
	}
	l.waiting = slices.Concat(others, theirs)
	l.moved.fire()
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

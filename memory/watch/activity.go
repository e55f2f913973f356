package watch

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"memplay/memory/text/prose"
)

// Activity is what a watcher has seen since it started. None of it is stored.
type Activity struct {
	// Running counts the calls that are being answered or stored, and Recorded those that are stored.
	Running, Recorded int
	// Unrecorded counts the calls that were forwarded, and are in no conversation.
	Unrecorded int
	// Problems say why, the latest first.
	Problems []Problem
}

// Problem is one reason for which calls are in no conversation.
type Problem struct {
	// Text completes "Not recorded, because …".
	Text  string
	Calls int
	Last  time.Time
}

const mostProblems = 10

type activityLog struct {
	mu  sync.Mutex
	now Activity
}

func (l *activityLog) change(edit func(*Activity)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit(&l.now)
}

func (l *activityLog) snapshot() (a Activity) {
	l.change(func(now *Activity) {
		a = *now
		a.Problems = slices.Clone(now.Problems)
	})
	return a
}

func (l *activityLog) began() { l.change(func(a *Activity) { a.Running++ }) }

func (l *activityLog) ended() { l.change(func(a *Activity) { a.Running-- }) }

func (l *activityLog) recorded() { l.change(func(a *Activity) { a.Recorded++ }) }

// passed notes a call of another kind than those that are recorded. One that only reads, as for a list of models, is not missed.
func (l *activityLog) passed(r *http.Request, path string) {
	switch path = prose.Excerpt(path, 80); {
	case r.Method == http.MethodPost:
		l.missed("POST " + path + " is not Chat Completions, Responses or Messages")
	case r.Header.Get("Upgrade") != "":
		l.missed(path + " is a WebSocket, whose messages memplay passes on and does not read")
	}
}

func (l *activityLog) missed(reason string) {
	l.change(func(a *Activity) {
		calls := a.removeProblem(reason) + 1
		a.Problems = slices.Insert(a.Problems[:min(len(a.Problems), mostProblems-1)], 0, Problem{Text: reason, Calls: calls, Last: time.Now()})
		a.Unrecorded++
	})
}

// removeMiss takes back a miss, for a failed call that is now on the bill of its retry.
func (l *activityLog) removeMiss(reason string) {
	l.change(func(a *Activity) {
		a.Unrecorded--
		if i := slices.IndexFunc(a.Problems, func(p Problem) bool { return p.Text == reason }); i >= 0 {
			a.Problems[i].Calls--
		}
		a.Problems = slices.DeleteFunc(a.Problems, func(p Problem) bool { return p.Calls == 0 })
	})
}

// removeProblem returns how many calls the problem had.
func (a *Activity) removeProblem(text string) (calls int) {
	if i := slices.IndexFunc(a.Problems, func(p Problem) bool { return p.Text == text }); i >= 0 {
		calls = a.Problems[i].Calls
		a.Problems = slices.Delete(a.Problems, i, i+1)
	}
	return calls
}

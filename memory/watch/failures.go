package watch

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/memory"
)

// A failed call waits so long for its retry, and a retry takes at most so many onto its bill.
const (
	longestBackoff = 15 * time.Minute
	mostAttempts   = 10
)

// failures remembers the calls that failed, by the digest of their request.
type failures struct {
	byDigest *lru.Cache[string, failuresOfRequest]
}

// failuresOfRequest may be those of several conversations that open with the same words.
type failuresOfRequest struct {
	// waiting are not on a bill yet. count includes those that are.
	waiting []memory.Attempt
	count   int
	last    time.Time
}

func newFailures() failures {
	byDigest, _ := lru.New[string, failuresOfRequest](mostWaiting) // fails only on a size below 1
	return failures{byDigest: byDigest}
}

func (f failures) recent(digest string) failuresOfRequest {
	if known, _ := f.byDigest.Get(digest); time.Since(known.last) < longestBackoff {
		return known
	}
	return failuresOfRequest{}
}

func (f failures) add(digest string, attempt memory.Attempt) {
	known := f.recent(digest)
	known.waiting = append(known.waiting[max(0, len(known.waiting)+1-mostAttempts):], attempt)
	known.count, known.last = known.count+1, time.Now()
	f.byDigest.Add(digest, known)
}

// take returns the attempts that came before a call that has succeeded: as many as the client says, or else all that wait.
// answeredBefore is true if the client says more than ever failed, so that it must have given up on an answer that was recorded.
func (f failures) take(digest string, retries int) (latest *memory.Attempt, answeredBefore bool) {
	known := f.recent(digest)
	taken := len(known.waiting)
	if retries > 0 {
		taken = min(taken, retries)
	}
	for _, attempt := range known.waiting[:taken] {
		attempt.Earlier = latest
		latest = &attempt
	}
	if taken > 0 {
		known.waiting = known.waiting[taken:]
		f.byDigest.Add(digest, known)
	}
	return latest, retries > known.count
}

package room

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// attempts limits wrong codes. Right ones are free, because a whole room may join from behind one address.
type attempts struct {
	mu       sync.Mutex
	byClient *simplelru.LRU[string, *rate.Limiter]
	// all limits wrong codes from everyone together, since one guesser may have many addresses.
	all *rate.Limiter
}

func perMinute(n int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(n)), n)
}

func newAttempts() *attempts {
	byClient, _ := simplelru.NewLRU[string, *rate.Limiter](4096, nil) // fails only on a size below 1
	return &attempts{byClient: byClient, all: perMinute(300)}
}

// try refuses even a right code once the limit is reached. Otherwise a guesser could still tell right from wrong.
func (a *attempts) try(client string, right bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	own, known := a.byClient.Get(client)
	if !known {
		own = perMinute(10)
		a.byClient.Add(client, own)
	}
	switch {
	case own.Tokens() < 1 || a.all.Tokens() < 1:
		return ErrTooManyTries
	case right:
		return nil
	}
	own.Allow()
	a.all.Allow()
	return ErrWrongCode
}

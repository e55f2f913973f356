package model

import (
	"context"
	"sync"
)

// inFlight holds the names of the memory calls that are being made, so that two jobs which need one answer pay for it once.
type inFlight struct {
	calls sync.Map // from a name to a channel that closes when its call has ended
}

// claim waits until no call has the name, and takes it. The caller must then look in the cache again.
func (f *inFlight) claim(ctx context.Context, name string) (release func(), err error) {
	ours := make(chan struct{})
	for {
		theirs, taken := f.calls.LoadOrStore(name, ours)
		if !taken {
			return func() { f.calls.Delete(name); close(ours) }, nil
		}
		select {
		case <-theirs.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// claimIfSpending is claim for a run that may call. If ctx ends first it claims nothing, since a stopped run makes no call.
func (c *clientRun) claimIfSpending(ctx context.Context, key string) (release func()) {
	if c.spending == MayCall && c.Catalog.inFlight != nil {
		if release, err := c.Catalog.inFlight.claim(ctx, c.Owner+" "+key); err == nil {
			return release
		}
	}
	return func() {}
}

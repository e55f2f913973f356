package model

import "context"

// claimIfSpending has a run that may call wait for any other that is making the same call, so that the two pay once.
// If ctx ends first it claims nothing, since a stopped run makes no call.
func (c *clientRun) claimIfSpending(ctx context.Context, key string) (release func()) {
	if c.spending == MayCall && c.Catalog.inFlight != nil {
		if release, err := c.Catalog.inFlight.Acquire(ctx, c.Owner+" "+key); err == nil {
			return release
		}
	}
	return func() {}
}

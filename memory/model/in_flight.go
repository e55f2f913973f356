package model

import "context"

// claimIfSpending waits for any other run that is making the same call, so that it is paid for once. Only MayCall runs wait.
// If ctx ends first it claims nothing, since a stopped run makes no call.
func (c *clientRun) claimIfSpending(ctx context.Context, key string) (release func()) {
	if c.spending == MayCall && c.Catalog.inFlight != nil {
		if release, err := c.Catalog.inFlight.Acquire(ctx, c.Owner+" "+key); err == nil {
			return release
		}
	}
	return func() {}
}

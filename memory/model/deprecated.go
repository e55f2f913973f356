package model

// These are names of the first release, which programs may still use.

// Crew is the former name of Client.
//
// Deprecated: Use Client.
type Crew = Client

// Gate is the former name of Limiter.
//
// Deprecated: Use Limiter.
type Gate = Limiter

// limiter is the client's, under either name.
func (c Client) limiter() Limiter {
	if c.Limiter != nil {
		return c.Limiter
	}
	return c.Gate
}

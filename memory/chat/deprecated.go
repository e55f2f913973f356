package chat

import (
	"context"

	"memplay/memory/lab"
	"memplay/memory/transcript"
)

// These are names of the first release, which programs may still use.

// Bench is the former name of Replayer.
//
// Deprecated: Use Replayer.
func (s *Service) Bench(c *Chat, probes []transcript.Probe) *lab.Replayer {
	return s.Replayer(c, probes)
}

// Sweep is the former name of RemoveExpired.
//
// Deprecated: Use RemoveExpired.
func (s *Service) Sweep(ctx context.Context) error { return s.RemoveExpired(ctx) }

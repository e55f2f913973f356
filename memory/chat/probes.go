package chat

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/formats"
)

// Track adds the probes that the chat does not have yet. Any evidence must be in its transcript.
func (s *Service) Track(ctx context.Context, id string, probes ...formats.Probe) (*Chat, error) {
	for _, p := range probes {
		if err := p.Check(); err != nil {
			return nil, err
		}
	}
	return s.change(ctx, id, func(d *draft) error {
		for _, p := range probes {
			if p.At != 0 && !d.Memory.Transcript.AnswersRequest(p.At) {
				return memory.InputError("that message is no reply in this chat; reload to see the chat as it is now")
			}
		}
		d.track(probes)
		if len(d.Probes) > formats.MaxProbes {
			return memory.LimitError("a chat may track 2,000 facts; remove some first")
		}
		return nil
	})
}

func (d *draft) track(probes []formats.Probe) {
	added := slices.DeleteFunc(slices.Clone(probes), func(p formats.Probe) bool { return slices.ContainsFunc(d.Probes, p.Equal) })
	if len(added) > 0 {
		d.log(entry{Track: added}, nil)
	}
}

// Untrack removes the probes that match.
func (s *Service) Untrack(ctx context.Context, id string, matches func(formats.Probe) bool) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if gone := slices.DeleteFunc(slices.Clone(d.Probes), func(p formats.Probe) bool { return !matches(p) }); len(gone) > 0 {
			d.log(entry{Untrack: gone}, nil)
		}
		return nil
	})
}

// probesUpTo leaves out those whose evidence or request comes after the given turn.
func (c *Chat) probesUpTo(turn int) []formats.Probe {
	end := c.logged.Transcript.End(turn)
	return slices.DeleteFunc(slices.Clone(c.Probes), func(p formats.Probe) bool { return namesMessageFrom(p, end) })
}

func namesMessageFrom(p formats.Probe, from int) bool {
	isLater := func(index int) bool { return index >= from }
	return p.At != 0 && isLater(p.At) || slices.ContainsFunc(p.Evidence, isLater)
}

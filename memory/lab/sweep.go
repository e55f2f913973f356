package lab

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/policy"
)

// SweepRequest is a sweep as a person asks for it, on a page or with flags.
type SweepRequest struct {
	Grid
	// Target, Rank and Current are as they were typed, and may be empty.
	Target, Rank, Current string
	// InUse, which may be nil, is known to be what the user runs, and stands for an empty Current.
	InUse *memory.Settings
}

// Sweep is some settings to try, and what to look for among them.
type Sweep struct {
	All []memory.Settings
	// FullHistory and Current are tried whether or not All has them. Current is what the user runs today.
	FullHistory, Current memory.Settings
	// IsCurrentAssumed is true if Current is full history only because nothing shows what the user runs.
	IsCurrentAssumed bool
	Goal             Goal
}

// Sweep works out a plan whose empty lists have been filled. base has the settings that are not swept.
// Unless others were typed, the current settings of recordings are what was recorded.
func (p SweepRequest) Sweep(base memory.Settings, prices cost.Prices, ofRecordings bool) (s Sweep, err error) {
	if s.Goal, err = ParseGoal(p.Target, p.Rank, prices); err != nil {
		return s, err
	}
	if s.All, err = p.Settings(base); err != nil {
		return s, err
	}
	s.FullHistory = policy.FullHistory(base)
	switch {
	case strings.TrimSpace(p.Current) != "":
		s.Current, err = ParseSettings(p.Current, base)
	case p.InUse != nil:
		s.Current = *p.InUse
	case ofRecordings:
		s.Current = policy.Recorded(base)
	default:
		s.Current, s.IsCurrentAssumed = s.FullHistory, true
	}
	return s, err
}

// Needed lists every setting that the sweep needs a result for, once, starting with those that the rest are set against.
func (s Sweep) Needed() []memory.Settings {
	references := slices.Compact([]memory.Settings{s.FullHistory, s.Current})
	isReference := func(settings memory.Settings) bool { return slices.Contains(references, settings) }
	return slices.Concat(references, slices.DeleteFunc(slices.Clone(s.All), isReference))
}

package lab

import (
	"cmp"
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
	// Program is nil unless the conversations are the logs of one.
	Program *Program
	// HasCuts is true if they show compactions, which a search then starts from.
	HasCuts bool
	// HasCommand is true if the user has named their own memory, which then stands for an empty Current.
	HasCommand bool
}

// Sweep is some settings to try, and what to look for among them.
type Sweep struct {
	All []memory.Settings
	// FullHistory and Current are tried whether or not All has them. Current is what the user runs today.
	FullHistory, Current memory.Settings
	// IsCurrentAssumed is true if Current is full history only because nothing shows what the user runs.
	IsCurrentAssumed bool
	Goal             Goal
	// Program is nil unless the conversations are the logs of one.
	Program *Program

	// grid is the start of All, which the searches add to.
	grid                    []memory.Settings
	search, searchOfProgram search
	reach, ofProgram        reach
	// repricings are the current settings with another use of the cache. withoutParts are the verdict's choice with one part taken out.
	// Both need results, and neither can be the verdict.
	repricings   []memory.Settings
	withoutParts []part
}

// reach is the settings that a search has come to.
type reach struct {
	all []memory.Settings
	// closedTo has, for each half of the conversations, those that only the other half's results have led to.
	closedTo [2]map[memory.Settings]bool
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
	s.grid, s.FullHistory, s.Program = s.All, policy.FullHistory(base), p.Program
	switch {
	case strings.TrimSpace(p.Current) != "":
		s.Current, err = ParseSettings(p.Current, base)
	case p.HasCommand:
		s.Current = policy.WithChoice(base, memory.AsCommand)
	case p.InUse != nil:
		s.Current = *p.InUse
	case ofRecordings:
		s.Current = policy.Recorded(base)
	default:
		s.Current, s.IsCurrentAssumed = s.FullHistory, true
	}
	if p.Names(SearchName) {
		start := s.FullHistory
		if p.HasCuts {
			start.Strategy = policy.RecordedCutsName
		}
		s.search = search{start: start, axes: p.workload.axes(p.Grid, start)}
		if p.Program != nil {
			s.searchOfProgram = search{start: start, axes: p.Program.axes(p.workload, p.Grid, start)}
		}
	}
	s.repricings = p.workload.repricings(s.Current)
	return s, err
}

// SweepOfOne sets some settings beside full history and, for recordings, what was recorded.
func SweepOfOne(s memory.Settings, goal Goal, ofRecordings bool) Sweep {
	sweep := Sweep{FullHistory: policy.FullHistory(s), Current: policy.FullHistory(s), IsCurrentAssumed: !ofRecordings, Goal: goal}
	if ofRecordings {
		sweep.Current = policy.Recorded(s)
	}
	sweep.grid = distinct([]memory.Settings{s, sweep.FullHistory})
	return sweep
}

// Grown returns the sweep with all the settings that its searches reach, given the sums that are complete.
func (s Sweep) Grown(sums map[memory.Settings]*ResultSum) Sweep {
	if full := sums[s.FullHistory]; full != nil && s.Goal.ByMoney && s.Goal.Spend(full.Result()) == 0 {
		s.Goal.ByMoney, s.Goal.IsFree = false, true
	}
	s.reach, s.ofProgram = s.search.reach(s.Goal, sums, s.grid), s.searchOfProgram.reach(s.Goal, sums, s.repricings)
	if s.searchOfProgram.axes == nil {
		s.ofProgram = reach{}
	}
	s.All, s.withoutParts = s.reach.all, nil
	if !slices.ContainsFunc(s.All, func(settings memory.Settings) bool { return sums[settings] == nil }) {
		if v := s.tuning(sums).Verdict; v.Switch {
			s.withoutParts = partsOf(v.Choice.Settings, cmp.Or(s.search.start, s.FullHistory))
		}
	}
	return s
}

// reach runs the search on all the conversations and on each half, so that a half's choice owes nothing to the half that scores it.
// given are open to both.
func (s search) reach(goal Goal, sums map[memory.Settings]*ResultSum, given []memory.Settings) reach {
	if s.axes == nil {
		return reach{all: given}
	}
	on := func(part func(*ResultSum) Result) []memory.Settings {
		return walk{search: s, goal: goal, resultOf: func(settings memory.Settings) (r Result, isKnown bool) {
			if sum := sums[settings]; sum != nil {
				return part(sum), true
			}
			return r, false
		}}.run()
	}
	r := reach{all: distinct(given, on((*ResultSum).Result))}
	if start := sums[s.start]; start == nil || len(start.scores) == 1 {
		return r
	}
	var halves [2][]memory.Settings
	for half := range halves {
		halves[half] = on(func(sum *ResultSum) Result { return sum.half(half) })
	}
	r.all = distinct(r.all, halves[0], halves[1])
	for half, own := range halves {
		r.closedTo[half] = map[memory.Settings]bool{}
		for _, settings := range r.all {
			r.closedTo[half][settings] = true
		}
		for _, settings := range slices.Concat(given, own) {
			delete(r.closedTo[half], settings)
		}
	}
	return r
}

// distinct joins some lists, and keeps the first of any that are equal.
func distinct(lists ...[]memory.Settings) []memory.Settings {
	seen := map[memory.Settings]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(s memory.Settings) bool {
		isRepeat := seen[s]
		seen[s] = true
		return isRepeat
	})
}

// Needed lists every setting that the sweep needs a result for, once, starting with those that the rest are set against.
func (s Sweep) Needed() []memory.Settings {
	needed := slices.Concat([]memory.Settings{s.FullHistory, s.Current}, s.All, s.repricings, s.ofProgram.all)
	for _, p := range s.withoutParts {
		needed = append(needed, p.without)
	}
	return distinct(needed)
}

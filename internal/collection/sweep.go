package collection

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"memplay/memory"
	"memplay/memory/lab"
)

// Findings holds the tallies on one collection, for any number of sweeps at once. The zero value is empty.
type Findings struct {
	mu sync.Mutex
	// tallies is replaced, and never written to.
	tallies map[memory.Settings]*Tally
}

// mostTallies is twice the largest sweep. Past it, the earlier sweeps are forgotten.
const mostTallies = 2000

func (f *Findings) snapshot() map[memory.Settings]*Tally {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.tallies
}

func (f *Findings) add(tallies []*Tally) {
	f.mu.Lock()
	defer f.mu.Unlock()
	next := map[memory.Settings]*Tally{}
	if len(f.tallies)+len(tallies) <= mostTallies {
		maps.Copy(next, f.tallies)
	}
	for _, t := range tallies {
		next[t.settings] = t
	}
	f.tallies = next
}

// Left lists the settings that a sweep needs and that have no tally.
func (f *Findings) Left(sweep lab.Sweep) []memory.Settings {
	tallies := f.snapshot()
	return slices.DeleteFunc(sweep.Needed(), func(s memory.Settings) bool { return tallies[s] != nil })
}

// Try replays every conversation with each of the settings, and adds their tallies to the findings.
// If it fails or is stopped it adds none, since figures on a part of the conversations would mislead. Paid answers stay cached.
func (c *Collection) Try(ctx context.Context, all []memory.Settings, into *Findings) error {
	if len(all) == 0 {
		return nil
	}
	tallies := make([]*Tally, len(all))
	for i, s := range all {
		tallies[i] = &Tally{settings: s, scores: make([]score, 0, len(c.Survey.Listed))}
	}
	tryAll := func(ctx context.Context, j job) (results []lab.Result, err error) {
		results = make([]lab.Result, len(all))
		for i, s := range all {
			if results[i], _, err = j.replayer.Try(ctx, c.SettingsFor(j.Scenario, s)); err != nil {
				return nil, explainFailure(s, err)
			}
		}
		return results, nil
	}
	err := each(ctx, c, all, tryAll, func(j job, results []lab.Result) {
		for i, r := range results {
			tallies[i].add(j.position, r)
		}
	})
	if err == nil {
		into.add(tallies)
	}
	return err
}

func explainFailure(s memory.Settings, err error) error {
	if failure, ok := errors.AsType[memory.ModelError](err); ok {
		return memory.ModelError(fmt.Sprintf("%s has no result: %s. Run again to go on from that call", s.Label(), failure))
	}
	return err
}

// Tuning is a sweep of a collection, judged by a goal.
type Tuning struct {
	lab.Tuning
	// Holdout is nil if there are no results, or only one conversation.
	Holdout *Holdout

	tallies map[memory.Settings]*Tally
}

// Shortfalls lists the conversations that lost something under one of the results, those that lost most first.
func (t Tuning) Shortfalls(r lab.Result) []Shortfall { return t.tallies[r.Settings].shortfalls() }

// Tuning judges the tallies that a sweep has so far.
func (f *Findings) Tuning(sweep lab.Sweep, goal lab.Goal) Tuning {
	tallies := f.snapshot()
	judge := func(part func(*Tally) lab.Result) lab.Tuning {
		return sweep.TuningOf(goal, func(s memory.Settings) (r lab.Result, done bool) {
			if tally := tallies[s]; tally != nil {
				return part(tally), true
			}
			return r, false
		})
	}
	t := Tuning{Tuning: judge((*Tally).Result), tallies: tallies}
	if len(t.Results) > 0 && t.FullHistory.Spread.Conversations > 1 {
		var chosen [2]*Tally
		for half := range chosen {
			chosen[half] = tallies[judge(func(t *Tally) lab.Result { return t.half(half) }).BestOrFullest().Settings]
		}
		t.Holdout = holdoutOf(chosen)
	}
	return t
}

// TuningJSON is the output of tune --json.
type TuningJSON struct {
	lab.TuningJSON
	Holdout *HoldoutJSON `json:"holdout"`
	Skipped []Skipped    `json:"skipped"`
	// Asked is for the caller to set, if requests were sent again.
	Asked *Asked `json:"ask,omitempty"`
}

// JSON reports the tuning, with the conversations that it leaves out.
func (t Tuning) JSON(skipped []Skipped) TuningJSON {
	return TuningJSON{TuningJSON: t.Tuning.JSON(), Holdout: t.Holdout.report(t.Goal), Skipped: append([]Skipped{}, skipped...)}
}

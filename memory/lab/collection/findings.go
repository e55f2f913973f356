package collection

import (
	"maps"
	"slices"
	"sync"

	"memplay/memory"
	"memplay/memory/lab"
)

// Findings holds every replay that sweeps of one collection have finished, so that a stopped sweep goes on where it was.
// Any number of sweeps may use it at once. The zero value is empty.
type Findings struct {
	mu      sync.Mutex
	tallies map[memory.Settings]*lab.Tally
}

// mostTallies is twice the largest sweep. Past it, the earlier sweeps are forgotten.
const mostTallies = 2000

// open returns a tally for each of the settings, which has what was found before, and the number of replays that they have.
func (f *Findings) open(all []memory.Settings, conversations int) (tallies []*lab.Tally, done int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tallies == nil {
		f.tallies = map[memory.Settings]*lab.Tally{}
	}
	if len(f.tallies) > mostTallies {
		maps.DeleteFunc(f.tallies, func(s memory.Settings, _ *lab.Tally) bool { return !slices.Contains(all, s) })
	}
	for _, s := range all {
		if f.tallies[s] == nil {
			f.tallies[s] = lab.NewTally(s, conversations)
		}
		tallies, done = append(tallies, f.tallies[s]), done+conversations-f.tallies[s].Missing()
	}
	return tallies, done
}

func (f *Findings) has(t *lab.Tally, position int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return t.Has(position)
}

func (f *Findings) add(t *lab.Tally, position int, o lab.Outcome) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t.Add(position, o)
}

// complete has the tallies that have every conversation. Figures on a part of them would mislead.
func (f *Findings) complete() map[memory.Settings]*lab.Tally {
	f.mu.Lock()
	defer f.mu.Unlock()
	complete := maps.Clone(f.tallies)
	maps.DeleteFunc(complete, func(_ memory.Settings, t *lab.Tally) bool { return t.Missing() > 0 })
	return complete
}

// Left lists the settings that a sweep needs and that are not complete.
func (f *Findings) Left(sweep lab.Sweep) []memory.Settings {
	complete := f.complete()
	return slices.DeleteFunc(sweep.Needed(), func(s memory.Settings) bool { return complete[s] != nil })
}

// Tuning judges a sweep as far as it has come.
func (f *Findings) Tuning(sweep lab.Sweep) lab.Tuning { return sweep.Tuning(f.complete()) }

package collection

import (
	"maps"
	"slices"
	"sync"

	"memplay/memory"
	"memplay/memory/lab"
)

// FinishedReplays holds every replay that sweeps of one collection have finished, so that a stopped sweep goes on where it was.
// Any number of sweeps may use it at once. The zero value is empty.
type FinishedReplays struct {
	mu   sync.Mutex
	sums map[memory.Settings]*lab.ResultSum
}

// mostSums is over twice the largest sweep with its search. Past it, all are forgotten.
const mostSums = 5000

// open returns a sum for each of the settings, which has what was found before, and the number of replays that they have.
func (f *FinishedReplays) open(all []memory.Settings, conversations int) (sums []*lab.ResultSum, done int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sums == nil {
		f.sums = map[memory.Settings]*lab.ResultSum{}
	}
	if len(f.sums) > mostSums {
		clear(f.sums)
	}
	for _, s := range all {
		if f.sums[s] == nil {
			f.sums[s] = lab.NewResultSum(s, conversations)
		}
		sums, done = append(sums, f.sums[s]), done+conversations-f.sums[s].Missing()
	}
	return sums, done
}

func (f *FinishedReplays) has(t *lab.ResultSum, position int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return t.Has(position)
}

func (f *FinishedReplays) add(t *lab.ResultSum, position int, o lab.ReplayEnd) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t.Add(position, o)
}

// complete has the sums that have every conversation. Figures on a part of them would mislead.
func (f *FinishedReplays) complete() map[memory.Settings]*lab.ResultSum {
	f.mu.Lock()
	defer f.mu.Unlock()
	complete := maps.Clone(f.sums)
	maps.DeleteFunc(complete, func(_ memory.Settings, t *lab.ResultSum) bool { return t.Missing() > 0 })
	return complete
}

// Left lists the settings that a sweep needs and that are not complete.
func (f *FinishedReplays) Left(sweep lab.Sweep) []memory.Settings {
	complete := f.complete()
	return slices.DeleteFunc(sweep.Grown(complete).Needed(), func(s memory.Settings) bool { return complete[s] != nil })
}

// Grown returns a sweep with the settings that its search has reached.
func (f *FinishedReplays) Grown(sweep lab.Sweep) lab.Sweep { return sweep.Grown(f.complete()) }

// Tuning judges a sweep as far as it has come.
func (f *FinishedReplays) Tuning(sweep lab.Sweep) lab.Tuning { return sweep.Tuning(f.complete()) }

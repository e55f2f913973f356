package lab

import (
	"strconv"

	"memplay/memory"
	"memplay/memory/policy"
)

// SearchName stands among a grid's strategies for a search of the policies for tool results, alone and with each other.
const SearchName = "search"

// search looks for the cheapest combination. In each round it tries every choice on each axis from the best so far,
// and then all the choices that helped, together.
type search struct {
	start memory.Settings
	axes  []axis
}

// axis returns the choices that exclude each other, given the best settings so far.
type axis func(best memory.Settings) []choice

// choice is some settings with their values.
type choice []setting

type setting struct {
	field *policy.Field
	value string
}

const mostRounds = 5

// with applies a choice, and gives whatever then has no effect its value at the start, so that like settings are equal.
func (s search) with(settings memory.Settings, c choice) memory.Settings {
	for _, one := range c {
		_ = policy.Change(&settings, func(name string) (string, bool) { return one.value, name == one.field.Name }) // the values have been checked
	}
	for _, f := range policy.ToolsGroup.Fields() {
		if !f.InUse(settings) {
			_ = f.Set(&settings, f.Get(s.start)) // what was got is valid
		}
	}
	return settings
}

// walk is one run of a search, on all the conversations or on half of them.
type walk struct {
	search
	goal Goal
	// resultOf returns false for settings that have not been replayed.
	resultOf func(memory.Settings) (Result, bool)
	reached  []memory.Settings
	// isWaiting is true once it has reached settings that have no result yet.
	isWaiting bool
}

// run goes as far as there are results, and returns all the settings that it has reached.
func (w walk) run() []memory.Settings {
	best := w.try(w.start)
	for range mostRounds {
		next, together := best, best.Settings
		for _, choices := range w.axes {
			if winner, r := w.tryEach(choices(best.Settings), best); winner != nil {
				next, together = w.goal.better(next, r), w.with(together, winner)
			}
		}
		if w.isWaiting || next.Settings == best.Settings {
			break
		}
		if best = w.goal.better(next, w.try(together)); w.isWaiting {
			break
		}
	}
	if !w.isWaiting {
		w.trySafer(best.Settings)
	}
	return w.reached
}

// trySafer gives the holdout something to fall back on: the same policies, sparing more with each step.
func (w *walk) trySafer(s memory.Settings) {
	for _, factor := range []int{2, 3, 5, 10} {
		var safer choice
		for _, f := range []*policy.Field{policy.ClearKeep, policy.ResultCap, policy.Trigger} {
			if f.InUse(s) && f.Number(&s) > 0 {
				safer = append(safer, setting{f, strconv.Itoa(min(factor*max(3, f.Number(&s)), f.Max))})
			}
		}
		w.try(w.with(s, safer))
	}
}

func (w *walk) try(s memory.Settings) Result {
	r, isKnown := w.resultOf(s)
	r.Settings, w.reached, w.isWaiting = s, append(w.reached, s), w.isWaiting || !isKnown
	return r
}

// tryEach returns the choice that improves most on a result, with what it comes to, or nil if none does.
func (w *walk) tryEach(choices []choice, from Result) (winner choice, best Result) {
	best = from
	for _, c := range choices {
		if r := w.try(w.with(from.Settings, c)); w.goal.better(best, r).Settings != best.Settings {
			winner, best = c, r
		}
	}
	return winner, best
}

// leastGain is the share that one more policy must save to be worth having.
const leastGain = 0.005

// spendToChooseBy prefers the simpler of two results that cost about the same.
func (g Goal) spendToChooseBy(r Result) float64 {
	spend := g.SpendWithRefetch(r)
	for _, step := range policy.Steps {
		if g.ByMoney && step.InUse(&r.Settings) {
			spend *= 1 + leastGain
		}
	}
	return spend
}

// better returns the old result, unless the other meets the target and has fewer requests at fault, or as many and spends clearly less.
func (g Goal) better(old, other Result) Result {
	fewerFaults := old.WithoutTask + old.OverContext - other.WithoutTask - other.OverContext
	if g.Meets(other) && (fewerFaults > 0 || fewerFaults == 0 && g.spendToChooseBy(other) < (1-leastGain/2)*g.spendToChooseBy(old)) {
		return other
	}
	return old
}

package lab

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// Suited fills each empty list with values that suit the conversation. A grid that calls a real summariser gets fewer,
// because each costs calls. If limits are given, an empty list of summary caps gets only the cap of base.
func (g Grid) Suited(t conversation.Transcript, base memory.Settings) Grid {
	m := policy.New(base)
	m.Transcript = t
	size := m.SizeFrom(0)
	g.workload, g.capsAreOurs = workloadOf(t, base), isEmpty(g.List(policy.SummaryLimit))
	if isEmpty(g.Strategies) {
		g = g.withUsualStrategies(t, base)
	}
	named, _ := g.startingPoints(base) // Settings reports a name that is wrong
	limits, ks, caps := 10, 6, []int{base.SummaryLimit}
	switch {
	case m.Settings.Summarizer != memory.Builtin && CallsRealModels(named...):
		limits, ks = 5, 3
	case t.UsesTools(): // presets and clearing multiply the settings
		limits, ks = 7, 5
	case isEmpty(g.List(policy.Limit)):
		caps = summaryCaps(size)
	}
	mostTokens, mostThings := g.rangeEnds(m)
	meanTurn := size / max(1, t.Turns(), t.Requests()/10) // an agent's whole run may be one turn
	if isEmpty(g.List(policy.Limit)) && mostTokens > mostRecall {
		g.recallLimits = strings.Join(formatInts(geometricSteps(meanTurn, mostRecall, limits)), ", ")
	}
	g = g.filled(policy.Limit, formatInts(geometricSteps(meanTurn, min(mostTokens, 200_000), limits))...)
	g = g.filled(policy.K, formatInts(geometricSteps(1, min(mostThings, 1000), ks))...)
	return g.filled(policy.SummaryLimit, formatInts(caps)...)
}

// mostRecall ends the budgets for recall that are tried unasked. Recalled text changes with every turn, so a cache seldom holds it,
// and a larger budget is slow to try and dear to run.
const mostRecall = 10_000

func isEmpty(list string) bool { return len(split(list)) == 0 }

func (g Grid) filled(f *policy.Field, values ...string) Grid {
	if !isEmpty(g.List(f)) || values == nil {
		return g
	}
	return g.With(f, strings.Join(values, ", "))
}

// withUsualStrategies gives a conversation with tools every preset and the search too, and each setting the values that it asks to be tried with.
func (g Grid) withUsualStrategies(t conversation.Transcript, base memory.Settings) Grid {
	if t.HasChats() { // what is forgotten between chats, no strategy can keep
		g.Strategies = policy.FullHistoryName
		for _, f := range Sweepable {
			g = g.filled(f, f.TryWithChats...)
		}
		return g
	}
	var names []string
	for _, s := range policy.Strategies {
		if !s.Niche {
			names = append(names, s.Name)
		}
	}
	for _, p := range policy.Presets {
		if t.UsesTools() || p.Name == base.Preset {
			names = append(names, p.Name)
		}
	}
	if t.UsesTools() {
		names = append(names, SearchName)
	}
	g.Strategies = strings.Join(names, ", ")
	for _, f := range Sweepable {
		if t.UsesTools() {
			g = g.filled(f, f.TryWithTools...)
		}
		g = g.filled(f, f.Try...)
	}
	return g
}

// rangeEnds returns a token limit and a count from which the memory would hold the whole conversation.
// If full history is not in the grid, a preset's ranges go one step further, and reach such a value.
func (g Grid) rangeEnds(m memory.Memory) (tokens, things int) {
	tokens, things = m.SizeFrom(0), m.Transcript.Turns()
	beyond := 2
	if g.Names(policy.FullHistoryName) {
		beyond = 1
	}
	for _, p := range policy.Presets {
		if !g.Names(p.Name) {
			continue
		}
		s := policy.WithChoice(*m.Settings, p.Name)
		under := memory.Memory{Policy: memory.Policy{Settings: &s}, Transcript: m.Transcript}
		instructions := s.ShareOfLimit() - s.WindowLimit()
		tokens = max(tokens, beyond*(under.SizeFrom(0)+instructions)*100/s.LimitShare)
		things = beyond * len(m.Transcript)
	}
	return tokens, things
}

// geometricSteps returns at most n round numbers from low up to below high, with about the same ratio between neighbours.
func geometricSteps(low, high, n int) (picked []int) {
	var round []int
	for scale := 1; len(round) == 0 || scale < high; scale *= 10 {
		for _, tenths := range []int{10, 15, 20, 30, 50, 70} {
			if value := tenths * scale / 10; value >= low && (value < high || len(round) == 0) && !slices.Contains(round, value) {
				round = append(round, value)
			}
		}
	}
	if len(round) <= n {
		return round
	}
	for i := range n {
		picked = append(picked, round[int(math.Round(float64(i*(len(round)-1))/float64(n-1)))])
	}
	return picked
}

// summaryCaps go down in quarters from half of the conversation, or from 1,024.
func summaryCaps(size int) (caps []int) {
	top := 1024
	for top > 32 && top > size/2 {
		top /= 2
	}
	for c := top; c >= 32 && len(caps) < 3; c /= 4 {
		caps = slices.Insert(caps, 0, c)
	}
	return caps
}

func formatInts(values []int) (texts []string) {
	for _, v := range values {
		texts = append(texts, strconv.Itoa(v))
	}
	return texts
}

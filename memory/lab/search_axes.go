package lab

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
)

// workload is what a search needs to know of the conversations. It is taken from the longest.
type workload struct {
	// size is the tokens of all its messages, and results those of its tools' results.
	size, results, largestResult int
	// tools are named by the size of their results, the largest first.
	tools    []string
	hasTimes bool
	// isClaude is true if its requests go to a cache that needs marks, and that can be paid to last an hour.
	isClaude bool
}

func workloadOf(t conversation.Transcript, base memory.Settings) (w workload) {
	s, byTool := base.Resolved(), map[string]int{}
	for _, m := range t {
		size := m.Tokens(s.Encoding)
		w.size, w.hasTimes = w.size+size, w.hasTimes || !m.Time.IsZero()
		if m.Role == conversation.Tool {
			w.results, w.largestResult = w.results+size, max(w.largestResult, size)
			byTool[m.ToolName] += size
		}
	}
	maps.DeleteFunc(byTool, func(name string, _ int) bool { return !plainName.MatchString(name) })
	w.tools = slices.SortedFunc(maps.Keys(byTool), func(a, b string) int { return cmp.Or(byTool[b]-byTool[a], strings.Compare(a, b)) })
	w.isClaude = modeltable.CacheKindOf(policy.ModelOf(s, t)) == modeltable.ClaudeCache
	return w
}

// plainName matches the names that providers allow a tool, which can stand in a command line as they are.
var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

// axes fits each range to the workload, unless the grid has a list for it.
func (w workload) axes(g Grid, start memory.Settings) []axis {
	axes := []axis{forms(g), w.caps(g), w.clearings(g, start), w.spared, numbers(g, policy.ClearKeep), numbers(g, policy.ClearBatch)}
	axes = append(axes, numbers(g, policy.ClearOver, 0, 500, 2000))
	if start.Resolved().Summarizer == memory.Builtin { // a search must not run up calls
		axes = append(axes, w.compactions(g, start), numbers(g, policy.Trigger), numbers(g, policy.Keep, 6, 20))
	}
	return axes
}

func each(f *policy.Field, values ...string) (choices []choice) {
	for _, value := range values {
		choices = append(choices, choice{{f, value}})
	}
	return choices
}

// listed returns the grid's values for a setting, or else the given ones.
func (g Grid) listed(f *policy.Field, values ...string) []string {
	if isEmpty(g.List(f)) {
		return values
	}
	return valuesOf(f, g.List(f))
}

// numbers tries some values of a setting that is in use, and the round numbers on either side of the best.
func numbers(g Grid, f *policy.Field, values ...int) axis {
	return func(best memory.Settings) []choice {
		if !f.InUse(best) {
			return nil
		}
		tried := slices.Clone(values)
		if now := f.Number(&best); now > 0 {
			tried = append(tried, geometricSteps(max(now/2+1, leastOf(f)), min(2*now, f.Max)+1, 6)...)
		}
		return each(f, g.listed(f, formatInts(tried)...)...)
	}
}

func leastOf(f *policy.Field) int {
	if f == policy.ResultCap {
		return leastCap
	}
	return 1
}

func forms(g Grid) axis {
	return func(memory.Settings) []choice {
		return each(policy.Results, g.listed(policy.Results, policy.ResultsAsIs, policy.ResultsCompact, policy.ResultsTable)...)
	}
}

// caps also tries each with one of the wordiest tools spared, since an agent may quote one tool's results and only skim another's.
func (w workload) caps(g Grid) axis {
	sizes := numbers(g, policy.ResultCap, append(geometricSteps(max(leastCap, w.largestResult/32), min(w.largestResult, 50_000), 4), 0)...)
	return func(best memory.Settings) []choice {
		choices := sizes(best)
		for _, size := range g.listed(policy.ResultCap, formatInts(geometricSteps(leastCap, min(w.largestResult, 5000), 2))...) {
			for _, tool := range w.wordiestTools() {
				choices = append(choices, choice{{policy.ResultCap, size}, {policy.ClearSpare, tool}})
			}
		}
		return choices
	}
}

// leastCap is the lowest that is tried unasked. A model reads much that it does not repeat, which no need stands for.
const leastCap = 500

// wordiestTools are worth sparing. There are none if sparing one would leave no other.
func (w workload) wordiestTools() []string {
	if len(w.tools) < 2 {
		return nil
	}
	return w.tools[:2]
}

// clearings goes through the ways to clear, each with a few numbers of results to spare, since those decide what is lost.
func (w workload) clearings(g Grid, start memory.Settings) axis {
	batches := g.listed(policy.ClearBatch, formatInts(geometricSteps(max(500, w.results/32), min(w.results/2, 200_000), 3))...)
	whens := []string{string(memory.ClearAlways)}
	if w.hasTimes {
		whens, batches = append(whens, string(memory.ClearCold)), append(batches, "0")
	}
	choices := []choice{{{policy.Clear, string(memory.ClearOff)}, {policy.CacheLife, string(start.CacheLife)}}}
	for _, when := range g.listed(policy.ClearWhen, whens...) {
		for _, batch := range batches {
			for _, keep := range g.listed(policy.ClearKeep, "3", "10", "30") {
				for _, life := range w.livesFor(memory.ClearWhen(when), start) {
					choices = append(choices, choice{{policy.ClearWhen, when}, {policy.ClearBatch, batch}, {policy.ClearKeep, keep}, {policy.CacheLife, life}})
				}
			}
		}
	}
	return func(memory.Settings) []choice { return choices }
}

// livesFor names the cache's life wherever that decides what is cleared, since an application has to choose one.
func (w workload) livesFor(when memory.ClearWhen, start memory.Settings) []string {
	if when == memory.ClearCold && w.isClaude && start.CacheLife == "" {
		return []string{"5m", "1h"}
	}
	return []string{string(start.CacheLife)}
}

func (w workload) spared(best memory.Settings) []choice {
	if !policy.ClearSpare.InUse(best) {
		return nil
	}
	return each(policy.ClearSpare, append([]string{""}, w.wordiestTools()...)...)
}

func (w workload) compactions(g Grid, start memory.Settings) axis {
	const leastTrigger = 8000 // a summary has up to 2,000 tokens
	choices := each(policy.StrategyField, start.Strategy)
	if w.size > leastTrigger {
		for _, trigger := range g.listed(policy.Trigger, formatInts(geometricSteps(max(leastTrigger, w.size/8), min(w.size, 500_000), 3))...) {
			choices = append(choices, choice{{policy.StrategyField, policy.CompactName}, {policy.Trigger, trigger}})
		}
	}
	return func(memory.Settings) []choice { return choices }
}

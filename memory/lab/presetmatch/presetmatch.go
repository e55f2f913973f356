// Package presetmatch finds the presets, with their numbers, that would have sent what a watched application sent.
package presetmatch

import (
	"context"
	"math"
	"sort"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// Report is what can be said of an application's policy.
type Report struct {
	// Requests counts those that were seen, and Shortened those that left out or changed a message.
	Requests, Shortened int
	// Matches is empty if none is shortened, since every preset then fits with a high enough number.
	Matches []Match
	// InstructionsChange is true if the system prompt is not the same in every request. No match takes account of that.
	InstructionsChange bool
}

// Match is a preset under which every request that was seen holds the same messages, clears the same results,
// and follows a new summary exactly when the application's did.
type Match struct {
	Settings memory.Settings
	// Setting names the number that was searched for. Any value from Low to High fits, and Settings has the roundest.
	Setting   string
	Low, High int
}

// Find takes a watched conversation, and the settings that have its instructions.
func Find(ctx context.Context, t conversation.Transcript, base memory.Settings) Report {
	seen := observe(t)
	finding := Report{Requests: len(seen.requests), Shortened: seen.shortened, InstructionsChange: seen.instructionsChange}
	if seen.shortened == 0 || seen.isIrregular {
		return finding
	}
	base = policy.WithoutRecording(base)
	for _, s := range searches {
		start := policy.WithChoice(policy.WithoutPreset(base), s.preset)
		if policy.New(start).Summarizes() != (seen.summaries != nil) || start.Clear != seen.clear {
			continue
		}
		for _, candidate := range s.candidates(start, seen) {
			if match, found := s.run(ctx, candidate, seen); found {
				finding.Matches = append(finding.Matches, match)
				break
			}
		}
	}
	return finding
}

// search looks for one number of a preset. The higher that is, the more of the conversation a prompt holds.
type search struct {
	preset, setting string
	set             func(s *memory.Settings, value int)
	// candidates returns the preset with each value of its other number that is worth trying, the likeliest first.
	candidates func(memory.Settings, observation) []memory.Settings
}

func setLimit(s *memory.Settings, n int) { s.Limit = n }

func setKeep(s *memory.Settings, n int) { s.Keep = memory.Optional[int]{Value: n, Set: true} }

func setClearKeep(s *memory.Settings, n int) { s.ClearKeep = n }

func asItIs(s memory.Settings, _ observation) []memory.Settings { return []memory.Settings{s} }

func withEach(s memory.Settings, set func(*memory.Settings, int), values ...int) (all []memory.Settings) {
	for _, value := range values {
		set(&s, value)
		all = append(all, s)
	}
	return all
}

var searches = []search{
	{
		preset: "langchain-summarize", setting: "trigger",
		set: func(s *memory.Settings, n int) { s.Trigger = memory.Optional[int]{Value: n, Set: true} },
		candidates: func(s memory.Settings, seen observation) []memory.Settings {
			// A cut goes back to the call of a result, and so may have left more than the number to keep.
			kept := seen.fewestKeptBySummary
			return withEach(s, setKeep, kept, max(0, kept-1), max(0, kept-2), max(0, kept-3))
		},
	},
	{preset: "langchain-trim", setting: "limit", set: setLimit, candidates: asItIs},
	{
		preset: "langchain-clear-tools", setting: "clear_trigger", set: func(s *memory.Settings, n int) { s.ClearTrigger = n },
		candidates: func(s memory.Settings, seen observation) []memory.Settings {
			return withEach(s, setClearKeep, seen.resultsSpared)
		},
	},
	{preset: "agents-session", setting: "keep", set: setKeep, candidates: asItIs},
	{
		preset: "agents-trimmer", setting: "clear_over", set: func(s *memory.Settings, n int) { s.ClearOver = n },
		candidates: func(s memory.Settings, _ observation) []memory.Settings {
			return withEach(s, setClearKeep, s.ClearKeep, 1, 3, 4, 5, 6, 7, 8, 9, 10)
		},
	},
	{
		preset: "llamaindex", setting: "limit", set: setLimit,
		candidates: func(s memory.Settings, _ observation) []memory.Settings {
			return withEach(s, func(s *memory.Settings, n int) { s.Flush = n }, s.Flush, 0, 10, 50, 100, 200, 300, 500, 700, 1000, 2000, 5000)
		},
	},
}

// run bisects for the lowest and the highest value that fit, and checks the one that it names.
func (s search) run(ctx context.Context, settings memory.Settings, seen observation) (m Match, found bool) {
	field := policy.FieldNamed(s.setting)
	compareAt := func(value int) verdict {
		s.set(&settings, value)
		return seen.compare(ctx, settings)
	}
	low := sort.Search(field.Max+1, func(value int) bool { return compareAt(value) != holdsLess })
	if low > field.Max || compareAt(low) != same {
		return m, false
	}
	high := low + sort.Search(field.Max+1-low, func(above int) bool { return compareAt(low+above) != same }) - 1
	if compareAt(roundest(low, high)) != same {
		return m, false
	}
	return Match{Settings: settings, Setting: s.setting, Low: low, High: high}, true
}

// roundest returns the number from low to high that a person is likeliest to have typed.
func roundest(low, high int) int {
	for power := int(math.Pow10(int(math.Log10(float64(high + 1))))); power > 1; power /= 10 {
		for _, step := range []int{power, power / 2} {
			if multiple := (max(1, low) + step - 1) / step * step; multiple <= high {
				return multiple
			}
		}
	}
	return low
}

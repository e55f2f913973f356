package policy

import (
	"slices"

	"memplay/memory"
)

// Strategy is a row of steps: a rule for what stays in the prompt word for word, and for what becomes of the rest.
type Strategy struct {
	Name, Label, Explanation string
	// Knob is the setting to reach for first, or nil.
	Knob *Field
	// Niche keeps it out of a sweep that does not name it.
	Niche bool

	steps         []*Step
	asApplication bool
	// startsFrom has values that suit it better than the defaults, and that choosing it sets.
	startsFrom map[*Field]string
}

// FullHistoryName is that of the strategy which sends everything.
const FullHistoryName = "buffer"

// Strategies is the table that menus, flags and validation read.
var Strategies = []*Strategy{
	{
		Name: "none", Label: "No memory", steps: []*Step{&noWindow}, Niche: true,
		Explanation: "Sends the new message alone. A model by itself remembers nothing.",
	},
	{
		Name: FullHistoryName, Label: "Full history",
		Explanation: "Sends every message on every turn. Nothing is lost, and the cost grows.",
	},
	{
		Name: "window", Label: "Last k exchanges", steps: []*Step{&lastExchanges}, Knob: K,
		Explanation: "Keeps the last k exchanges, however long they are, and forgets the rest.",
	},
	{
		Name: "token", Label: "Token window", steps: []*Step{&tokenWindow}, Knob: Limit,
		Explanation: "Keeps the newest messages that fit the token limit, and forgets the rest.",
	},
	{
		Name: "summary", Label: "Summary only", steps: []*Step{&noWindow, &summary},
		Explanation: "Sends only a summary, which a second call rewrites after every turn.",
	},
	{
		Name: "summary-buffer", Label: "Summary + recent window", steps: []*Step{&tokenWindow, &summary}, Knob: Limit,
		Explanation: "Keeps the newest messages word for word and folds older ones into a summary.",
	},
	{
		Name: "inline-summary", Label: "Summary in the reply", steps: []*Step{&inlineSummary, &summary}, Knob: K, Niche: true,
		Explanation: "After k exchanges, one call a turn returns both the answer and the new summary.",
	},
	{
		Name: recallStrategy, Label: "Recall by similarity", steps: []*Step{&noWindow, &recallStep}, Knob: Limit,
		Explanation: "Sends the past exchanges most like the new message, as many as fit the token limit.",
	},
	{
		Name: "entity", Label: "Entity notes", steps: []*Step{&lastExchanges, &notes}, Knob: K,
		Explanation: "Keeps the last k exchanges, and notes on the people and things named.",
	},
	{
		Name: CompactName, Label: "Compact", steps: []*Step{&compaction, &summary}, Knob: Trigger, Niche: true, asApplication: true,
		Explanation: "Above the trigger, even inside a turn, a summary replaces all but the task and the newest messages.",
		startsFrom:  map[*Field]string{Trigger: "100000", Keep: "6", SummaryLimit: "2000"},
	},
	{
		Name: "trim", Label: "Trim by rules", steps: []*Step{&rules}, Knob: Limit, Niche: true, asApplication: true,
		Explanation: "Drops old messages by rules that you set, even in the middle of a turn.",
	},
	{
		Name: "trim-summary", Label: "Summarise by rules", steps: []*Step{&rules, &summary}, Knob: Limit, Niche: true, asApplication: true,
		Explanation: "Summarises old messages by rules that you set, even in the middle of a turn.",
	},
}

// RecordedCutsName is that of the strategy which cuts where a log shows that its application did.
const RecordedCutsName = "recorded-cuts"

// StrategiesOfRecordings mean nothing for any other conversation, so they are not among Strategies.
var StrategiesOfRecordings = []*Strategy{
	{
		Name: memory.AsRecorded, Label: "As recorded", steps: []*Step{&asRecorded}, asApplication: true,
		Explanation: "Shows the prompts that your application really sent. Choose another strategy to see what that would have sent.",
	},
	{
		Name: RecordedCutsName, Label: "Your own compaction", steps: []*Step{&recordedCuts}, asApplication: true,
		Explanation: "Compacts where the log shows that your application did, and lets you shorten or clear results besides.",
	},
}

// AllStrategies has those that are not always on offer too.
var AllStrategies = slices.Concat(Strategies, StrategiesOfRecordings, []*Strategy{CommandStrategy})

// StrategyNamed looks a strategy up, and returns nil if there is none.
func StrategyNamed(name string) *Strategy {
	if i := slices.IndexFunc(AllStrategies, func(s *Strategy) bool { return s.Name == name }); i >= 0 {
		return AllStrategies[i]
	}
	return nil
}

// StrategyOf returns the one that some valid settings name.
func StrategyOf(s *memory.Settings) *Strategy { return StrategyNamed(s.Strategy) }

// Summarizes reports whether messages that leave the window go into the summary.
func (s *Strategy) Summarizes() bool { return slices.Contains(s.steps, &summary) }

// ByRules reports whether the settings' Rules move the window, as in the presets.
func (s *Strategy) ByRules() bool { return slices.Contains(s.steps, &rules) }

// Recalls reports whether recall is built in. The token limit is then its budget.
func (s *Strategy) Recalls() bool { return slices.Contains(s.steps, &recallStep) }

// TakesNotes reports whether notes on entities are built in.
func (s *Strategy) TakesNotes() bool { return slices.Contains(s.steps, &notes) }

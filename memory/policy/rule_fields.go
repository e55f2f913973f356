package policy

import "memplay/memory"

var always = memory.Optional[int]{Value: 0, Set: true}

var defaultRules = memory.Rules{
	Check: memory.CheckEachRequest, Trigger: always, KeepBy: memory.KeepLimit, Flush: 3000, LimitShare: 100, Cut: memory.CutAfterResults,
}

func keepsBySize(s *memory.Settings) bool { return !s.KeepsByNumber() }

// Trigger is the size from which the rules cut.
var Trigger = optional(Field{
	Name: "trigger", Label: "Trigger", Help: "The size of the window and the summary, in tokens, from which a check cuts",
	Control: Whole, Default: "0", Max: 10_000_000, WhenEmpty: "never", Unit: Tokens, Group: RulesGroup, Affects: OnWindow,
	Plural: "triggers", inLabel: "trigger ", emptyInLabel: "no trigger",
}, func(s *memory.Settings) *memory.Optional[int] { return &s.Trigger })

// Keep is how much a cut leaves.
var Keep = optional(Field{
	Name: "keep", Label: "Keep", Help: "How many messages, or items (texts, calls and results), a cut leaves",
	Control: Whole, Max: 100_000, WhenEmpty: "all", Unit: Messages, Group: RulesGroup, Affects: OnWindow,
	Plural: "keeps", inLabel: "keep ", emptyInLabel: "keep all", libraryOffers: whenever,
	Applies: func(s *memory.Settings) bool { return s.KeepsByNumber() },
}, func(s *memory.Settings) *memory.Optional[int] { return &s.Keep })

var ruleFields = []*Field{
	Limit.onlyWhen(keepsBySize),
	oneOf(Field{
		Name: "check", Label: "Check", Help: "When the rules look at the window", Group: RulesGroup, Affects: OnWindow,
		Choices: []Choice{
			{Value: string(memory.CheckEachRequest), Label: "Before each request"},
			{Value: string(memory.CheckAfterTurn), Label: "Between turns"},
			{Value: string(memory.CheckInputAndTurn), Label: "After input and turn"},
		},
	}, func(s *memory.Settings) *memory.Check { return &s.Check }),
	Trigger,
	oneOf(Field{
		Name: "keep_by", Label: "Keep by", Help: "What decides how much a cut leaves", Group: RulesGroup, Affects: OnWindow,
		Choices: []Choice{
			{Value: string(memory.KeepLimit), Label: "What fits the limit"},
			{Value: string(memory.KeepFlush), Label: "Flush until it fits"},
			{Value: string(memory.KeepMessages), Label: "Number of messages"},
			{Value: string(memory.KeepItems), Label: "Number of items"},
		},
	}, func(s *memory.Settings) *memory.KeepBy { return &s.KeepBy }),
	Keep,
	whole(Field{
		Name: "flush", Label: "Flush", Help: "The tokens that leave at a time; 0, or more than the limit, is a tenth of the limit",
		Default: "3000", Max: 1_000_000, Unit: Tokens, Group: RulesGroup, Affects: OnWindow, Plural: "flushes", libraryOffers: whenever,
		Applies: func(s *memory.Settings) bool { return s.KeepBy == memory.KeepFlush },
	}, func(s *memory.Settings) *int { return &s.Flush }),
	whole(Field{
		Name: "limit_share", Label: "Share of limit (%)", Help: "How much of the token limit the window may use",
		Default: "100", Min: 1, Max: 100, Unit: Percent, Group: RulesGroup, Affects: OnWindow, Applies: keepsBySize,
	}, func(s *memory.Settings) *int { return &s.LimitShare }),
	onOff(Field{
		Name: "limit_instructions", Label: "Limit covers instructions", Help: "Count the instructions toward the token limit",
		Group: RulesGroup, Affects: OnWindow, Applies: keepsBySize,
	}, func(s *memory.Settings) *bool { return &s.LimitInstructions }),
	oneOf(Field{
		Name: "cut", Label: "Cut at", Help: "Where a cut may land", Group: RulesGroup, Affects: OnWindow,
		Choices: []Choice{
			{Value: string(memory.CutAfterResults), Label: "On, past results"},
			{Value: string(memory.CutAtCall), Label: "Back, to the call"},
			{Value: string(memory.CutAtUser), Label: "Next user message"},
			{Value: string(memory.CutAtUserOrLast), Label: "Next user, or last"},
		},
	}, func(s *memory.Settings) *memory.Cut { return &s.Cut }),
	whole(Field{
		Name: "summary_reads", Label: "Summariser reads", Help: "The newest tokens, of what is cut, that the summariser sees; 0 is all",
		Max: 1_000_000, Unit: Tokens, Group: RulesGroup, Affects: OnWindow, libraryOffers: whenever,
		Applies: func(s *memory.Settings) bool { return s.Strategy == "trim-summary" },
	}, func(s *memory.Settings) *int { return &s.SummaryReads }),
}

package memory

// Rules are the general settings from which the presets are made. They shape the strategies trim and trim-summary.
type Rules struct {
	Check Check `json:"check"`
	// Trigger is the size of the window and the summary from which a check cuts. Unset, it never does.
	Trigger Optional[int] `json:"trigger"`
	KeepBy  KeepBy        `json:"keep_by"`
	// Keep is a number of messages or items. Unset, all are kept.
	Keep              Optional[int] `json:"keep"`
	Flush             int           `json:"flush"`
	LimitShare        int           `json:"limit_share"`
	LimitInstructions bool          `json:"limit_instructions"`
	Cut               Cut           `json:"cut"`
	SummaryReads      int           `json:"summary_reads"`
}

// Check says when the window is looked at.
type Check string

// A check after a turn is the same as one before the next message is added.
const (
	CheckEachRequest  Check = "request"
	CheckAfterTurn    Check = "turn"
	CheckInputAndTurn Check = "input-and-turn"
)

// KeepBy says how much of the window a cut leaves.
type KeepBy string

// KeepLimit leaves the most that fits the limit. KeepFlush takes off Flush tokens at a time until the rest fits.
const (
	KeepLimit    KeepBy = "limit"
	KeepFlush    KeepBy = "flush"
	KeepMessages KeepBy = "messages"
	KeepItems    KeepBy = "items"
)

// Cut says where a cut may land. None of them parts a call from its results.
type Cut string

// CutAtUser leaves nothing if no user's message follows. CutAtUserOrLast then goes back to the last one.
const (
	CutAfterResults Cut = "after-results"
	CutAtCall       Cut = "call"
	CutAtUser       Cut = "user"
	CutAtUserOrLast Cut = "user-or-last"
)

var always = Optional[int]{Value: 0, Set: true}

var defaultRules = Rules{Check: CheckEachRequest, Trigger: always, KeepBy: KeepLimit, Flush: 3000, LimitShare: 100, Cut: CutAfterResults}

var ruleFields = []Field{
	oneOf(describe("check", "Check", OnWindow, "When the rules look at the window"),
		func(s *Settings) *Check { return &s.Check },
		Choice{Value: string(CheckEachRequest), Label: "Before each request"},
		Choice{Value: string(CheckAfterTurn), Label: "Between turns"},
		Choice{Value: string(CheckInputAndTurn), Label: "After input and turn"}),
	optional(describe("trigger", "Trigger", OnWindow, "The size of the window and the summary, in tokens, from which a check cuts"),
		Whole, 10_000_000, func(s *Settings) *Optional[int] { return &s.Trigger }).whenEmpty("never"),
	oneOf(describe("keep_by", "Keep by", OnWindow, "What decides how much a cut leaves"),
		func(s *Settings) *KeepBy { return &s.KeepBy },
		Choice{Value: string(KeepLimit), Label: "What fits the limit"},
		Choice{Value: string(KeepFlush), Label: "Flush until it fits"},
		Choice{Value: string(KeepMessages), Label: "Number of messages"},
		Choice{Value: string(KeepItems), Label: "Number of items"}),
	optional(describe("keep", "Keep", OnWindow, "How many messages, or items (texts, calls and results), a cut leaves"),
		Whole, 100_000, func(s *Settings) *Optional[int] { return &s.Keep }).whenEmpty("all"),
	describe("flush", "Flush", OnWindow, "The tokens that leave at a time; 0, or more than the limit, is a tenth of the limit").
		whole(0, 1_000_000, func(s *Settings) *int { return &s.Flush }),
	describe("limit_share", "Share of limit (%)", OnWindow, "How much of the token limit the window may use").
		whole(1, 100, func(s *Settings) *int { return &s.LimitShare }),
	describe("limit_instructions", "Limit covers instructions", OnWindow, "Count the instructions toward the token limit").
		onOff(func(s *Settings) *bool { return &s.LimitInstructions }),
	oneOf(describe("cut", "Cut at", OnWindow, "Where a cut may land"),
		func(s *Settings) *Cut { return &s.Cut },
		Choice{Value: string(CutAfterResults), Label: "On, past results"},
		Choice{Value: string(CutAtCall), Label: "Back, to the call"},
		Choice{Value: string(CutAtUser), Label: "Next user message"},
		Choice{Value: string(CutAtUserOrLast), Label: "Next user, or last"}),
	describe("summary_reads", "Summariser reads", OnSummary, "The newest tokens, of what is cut, that the summariser sees; 0 is all").
		whole(0, 1_000_000, func(s *Settings) *int { return &s.SummaryReads }),
}

// KeepsByNumber reports whether a cut leaves a number of messages or items. Otherwise it leaves what fits a size.
func (r Rules) KeepsByNumber() bool { return r.KeepBy == KeepMessages || r.KeepBy == KeepItems }

// NeverCuts reports whether the trigger is missing, or the number to keep is.
func (r Rules) NeverCuts() bool { return !r.Trigger.Set || r.KeepsByNumber() && !r.Keep.Set }

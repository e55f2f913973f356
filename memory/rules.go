package memory

import "memplay/memory/conversation"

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

// KeepsByNumber reports whether a cut leaves a number of messages or items. Otherwise it leaves what fits a size.
func (r Rules) KeepsByNumber() bool { return r.KeepBy == KeepMessages || r.KeepBy == KeepItems }

// NeverCuts reports whether the trigger is missing, or the number to keep is.
func (r Rules) NeverCuts() bool { return !r.Trigger.Set || r.KeepsByNumber() && !r.Keep.Set }

// ShareOfLimit is the window's share of the limit. It is taken in floating point, as LlamaIndex takes it, so 70% of 700 is 489.
func (s *Settings) ShareOfLimit() int { return int(float64(s.Limit) * (float64(s.LimitShare) / 100)) }

// WindowLimit is the most that the rules let the window hold, if they keep by size. The instructions can make it negative.
func (s *Settings) WindowLimit() int {
	limit := s.ShareOfLimit()
	if s.LimitInstructions && s.HasInstructions() {
		limit -= s.SizeOfText(conversation.System, s.Instructions)
	}
	return limit
}

// FlushSize is how many tokens one flush takes off. In place of none, or of more than the limit, it is a tenth of the limit.
func (s *Settings) FlushSize() int {
	if s.Flush == 0 || s.Flush > s.Limit {
		return max(1, s.Limit/10)
	}
	return s.Flush
}

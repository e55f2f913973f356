package cost

import (
	"fmt"
	"math"

	"memplay/memory/text/prose"
)

// Audit sets a recording's real bill beside our estimate of the same calls.
type Audit struct {
	Reported, Estimated Bill
	// Unreported is our estimate of the calls that have no usage, such as those that wrote a log's summaries.
	Unreported      Bill
	UnreportedCalls int
	// UncountedOutput is what answers hold beyond their usage, where that is far too low. Some agents log it before the answer ends.
	UncountedOutput Bill
}

// Accuracy is the audits of some conversations, at some prices. The zero value stands for conversations with no usage.
type Accuracy struct {
	// Tokens is the providers' own count, and Real its cost.
	Tokens          Tokens
	Real, Estimated float64
	// Error adds up the gap of each conversation, whatever its sign, as a share of Real.
	Error float64

	unreported, uncountedOutput float64
	unreportedCalls             int
}

// Accuracy leaves out the audits that are nil.
func (ps Prices) Accuracy(audits ...*Audit) (a Accuracy) {
	for _, audit := range audits {
		if audit == nil {
			continue
		}
		reported, estimated := ps.Cost(audit.Reported), ps.Cost(audit.Estimated)
		a.Tokens.add(audit.Reported.Tokens())
		a.Real += reported
		a.Estimated += estimated
		a.Error += math.Abs(estimated - reported)
		a.unreported += ps.Cost(audit.Unreported)
		a.unreportedCalls += audit.UnreportedCalls
		a.uncountedOutput += ps.Cost(audit.UncountedOutput)
	}
	if a.Real > 0 {
		a.Error /= a.Real
	}
	return a
}

// IsKnown reports whether any conversation had a usage.
func (a Accuracy) IsKnown() bool { return a.Tokens != Tokens{} }

// largeError is more than a recording has that was sent as its file shows.
const largeError = 0.15

// Sentences give the real bill, the estimate and the gap, and what the usage leaves out. There are none without a real bill.
func (a Accuracy) Sentences() (sentences []string) {
	if a.Real == 0 {
		return nil
	}
	sentences = []string{fmt.Sprintf("By the recorded usage and models, the real bill was %s. Our estimate of the same calls is %s, a gap of %+.1f%%.",
		Money(a.Real), Money(a.Estimated), 100*(a.Estimated-a.Real)/a.Real)}
	if a.Error > largeError {
		sentences = append(sentences, "So the messages are not what was really sent, and no figure here is better than that.")
	}
	if a.unreportedCalls > 0 {
		sentences = append(sentences, fmt.Sprintf("The usage leaves out %s, such as for a compaction, which we estimate at %s more.",
			prose.Count(a.unreportedCalls, "call"), Money(a.unreported)))
	}
	if a.uncountedOutput > a.Real/100 {
		sentences = append(sentences, fmt.Sprintf("The usage has less output than the answers hold, so both figures lack at least %s.",
			Money(a.uncountedOutput)))
	}
	return sentences
}

// RecordedJSON is the usage in some files. The input includes what was cached and what was written.
type RecordedJSON struct {
	InputTokens   int     `json:"input_tokens"`
	CachedTokens  int     `json:"cached_tokens"`
	WrittenTokens int     `json:"written_tokens"`
	OutputTokens  int     `json:"output_tokens"`
	Cost          float64 `json:"cost"`
	// Estimate is ours of the same calls.
	Estimate float64 `json:"our_estimate"`
	Error    float64 `json:"error"`
}

// JSON is nil if there was no usage.
func (a Accuracy) JSON() *RecordedJSON {
	if !a.IsKnown() {
		return nil
	}
	tidy := func(sum float64) float64 { return math.Round(sum*1e10) / 1e10 }
	return &RecordedJSON{
		InputTokens: a.Tokens.Input(), CachedTokens: a.Tokens[Read], WrittenTokens: a.Tokens.Writes(), OutputTokens: a.Tokens[Output],
		Cost: tidy(a.Real), Estimate: tidy(a.Estimated), Error: tidy(a.Error),
	}
}

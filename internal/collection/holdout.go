package collection

import (
	"fmt"

	"memplay/memory/lab"
	"memplay/memory/prose"
)

// Holdout is what tuning is worth on conversations that it has not seen. The best of many settings owes something to luck,
// so settings are chosen on each half of the conversations and scored on the other.
type Holdout struct {
	// Folds have the settings that were chosen on each half, with their result on the other.
	Folds [2]lab.Result
	// Total sums the folds, and so covers each conversation once. It has no settings.
	Total lab.Result
}

// holdoutOf takes the tally of the settings that were chosen on each half.
func holdoutOf(chosen [2]*Tally) *Holdout {
	h := &Holdout{}
	var scores []score
	for half, tally := range chosen {
		other := 1 - half
		h.Folds[half] = tally.half(other)
		h.Total.Add(h.Folds[half])
		scores = append(scores, tally.scoresOf(other)...)
	}
	h.Total.Spread = spreadOf(scores)
	return h
}

// Outcome says what the holdout kept and spent, under the goal that chose it.
func (h *Holdout) Outcome(goal lab.Goal) string {
	verdict := "which meets the target"
	if !goal.Meets(h.Total) {
		verdict = "which misses the target"
	}
	return fmt.Sprintf("Chosen on one half of the conversations and scored on the other, both ways round: %s of %s kept, %s, for %s.",
		prose.Number(h.Total.Kept), prose.Count(h.Total.Probes, goal.Noun()), verdict, goal.Amount(h.Total))
}

// Choices says what the halves chose.
func (h *Holdout) Choices() string {
	if h.Folds[0].Settings == h.Folds[1].Settings {
		return "Each half chose " + h.Folds[0].Settings.Label() + "."
	}
	return "One half chose " + h.Folds[0].Settings.Label() + ". The other chose " + h.Folds[1].Settings.Label() + "."
}

// HoldoutJSON sums its folds.
type HoldoutJSON struct {
	Kept        int      `json:"kept"`
	Probes      int      `json:"probes"`
	TotalTokens int      `json:"total_tokens"`
	Cost        *float64 `json:"estimated_cost,omitempty"`
	*lab.Spread
	MeetsTarget bool              `json:"meets_target"`
	Folds       [2]lab.ResultJSON `json:"folds"`
}

// report is nil if h is.
func (h *Holdout) report(goal lab.Goal) *HoldoutJSON {
	if h == nil {
		return nil
	}
	out := &HoldoutJSON{
		Kept: h.Total.Kept, Probes: h.Total.Probes, TotalTokens: h.Total.Tokens(), Spread: h.Total.Spread,
		MeetsTarget: goal.Meets(h.Total), Folds: [2]lab.ResultJSON{goal.Report(h.Folds[0]), goal.Report(h.Folds[1])},
	}
	if cost, known := goal.Prices.Cost(h.Total.Bill); known {
		out.Cost = &cost
	}
	return out
}

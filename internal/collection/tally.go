package collection

import (
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
)

// Tally is what one choice of settings comes to on every conversation.
type Tally struct {
	settings memory.Settings
	// halves are the sums of the conversations at even positions, and of those at odd ones.
	halves [2]lab.Result
	// scores are by position.
	scores []score
}

// score is small, because a sweep keeps one for each conversation and each of its settings.
type score struct {
	tokens       int
	probes, lost int32
}

func (t *Tally) add(position int, r lab.Result) {
	t.halves[position%2].Add(r)
	for len(t.scores) <= position {
		t.scores = append(t.scores, score{})
	}
	t.scores[position] = score{tokens: r.Tokens(), probes: int32(r.Probes), lost: int32(r.Probes - r.Kept)}
}

// Result sums all conversations.
func (t *Tally) Result() lab.Result {
	sum := lab.Result{Settings: t.settings, Spread: spreadOf(t.scores)}
	sum.Add(t.halves[0])
	sum.Add(t.halves[1])
	return sum
}

func (t *Tally) half(which int) lab.Result {
	r := t.halves[which]
	r.Settings, r.Spread = t.settings, spreadOf(t.scoresOf(which))
	return r
}

func (t *Tally) scoresOf(half int) (scores []score) {
	for position := half; position < len(t.scores); position += 2 {
		scores = append(scores, t.scores[position])
	}
	return scores
}

func spreadOf(scores []score) *lab.Spread {
	spread := &lab.Spread{Conversations: len(scores)}
	tokens := make([]int, len(scores))
	for i, s := range scores {
		tokens[i] = s.tokens
		if s.lost == 0 {
			spread.Whole++
		}
		if s.probes == 0 {
			spread.Unjudged++
		}
	}
	slices.Sort(tokens)
	spread.P50, spread.P95 = percentile(tokens, 50), percentile(tokens, 95)
	return spread
}

// percentile is the least of some sorted values that so many percent of them do not exceed.
func percentile(sorted []int, percent int) int {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*percent+99)/100-1]
}

// Shortfall is a conversation that lost something.
type Shortfall struct{ Position, Lost int }

func (t *Tally) shortfalls() (all []Shortfall) {
	for position, s := range t.scores {
		if s.lost > 0 {
			all = append(all, Shortfall{Position: position, Lost: int(s.lost)})
		}
	}
	slices.SortStableFunc(all, func(a, b Shortfall) int { return b.Lost - a.Lost })
	return all
}

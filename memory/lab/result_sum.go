package lab

import (
	"slices"

	"memplay/memory"
	"memplay/memory/cost"
)

// ResultSum gathers what one choice of settings comes to on each of some conversations. Once it is complete it never changes.
type ResultSum struct {
	settings memory.Settings
	// halves are the sums of the conversations at even positions, and of those at odd ones.
	halves [2]Result
	// scores are by position, and missing counts those that are not in yet.
	scores  []score
	missing int
}

// score is small, because a sweep keeps one for each conversation and each of its settings.
type score struct {
	isIn         bool
	probes, lost int32
	tokens       int
	audit        *cost.Audit
}

// NewResultSum returns one for so many conversations.
func NewResultSum(settings memory.Settings, conversations int) *ResultSum {
	return &ResultSum{settings: settings, scores: make([]score, conversations), missing: conversations}
}

// Has reports whether the conversation at a position is in.
func (t *ResultSum) Has(position int) bool { return t.scores[position].isIn }

// Missing counts the conversations that are not in.
func (t *ResultSum) Missing() int { return t.missing }

// Add takes in the replay of the conversation at a position, unless that is in already.
func (t *ResultSum) Add(position int, o ReplayEnd) {
	if t.Has(position) {
		return
	}
	r := o.Result
	t.halves[position%2].Add(r)
	t.scores[position] = score{isIn: true, tokens: r.Tokens(), probes: int32(r.Probes), lost: int32(r.Probes - r.Kept), audit: o.Audit}
	t.missing--
}

// Result sums all conversations.
func (t *ResultSum) Result() Result {
	sum := Result{Settings: t.settings, Spread: spreadOf(t.scores)}
	sum.Add(t.halves[0])
	sum.Add(t.halves[1])
	return sum
}

// Accuracy sets the real bill of the conversations beside our estimate of what was recorded.
func (t *ResultSum) Accuracy(prices cost.Prices) cost.Accuracy {
	audits := make([]*cost.Audit, len(t.scores))
	for i, s := range t.scores {
		audits[i] = s.audit
	}
	return prices.Accuracy(audits...)
}

func (t *ResultSum) half(which int) Result {
	r := t.halves[which]
	r.Settings, r.Spread = t.settings, spreadOf(t.scoresOf(which))
	return r
}

func (t *ResultSum) scoresOf(half int) (scores []score) {
	for position := half; position < len(t.scores); position += 2 {
		scores = append(scores, t.scores[position])
	}
	return scores
}

// Spread says how a result is shared among its conversations.
type Spread struct {
	Conversations int `json:"conversations"`
	// Whole counts those that lost nothing.
	Whole int `json:"conversations_whole"`
	// Unjudged counts those among them that had no probe, and so nothing to lose.
	Unjudged int `json:"conversations_without_probes"`
	// P50 and P95 are the tokens of a conversation that half of them, and 95%, do not exceed.
	P50 int `json:"p50"`
	P95 int `json:"p95"`
}

func spreadOf(scores []score) *Spread {
	spread := &Spread{Conversations: len(scores)}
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

func (t *ResultSum) shortfalls() (all []Shortfall) {
	for position, s := range t.scores {
		if s.lost > 0 {
			all = append(all, Shortfall{Position: position, Lost: int(s.lost)})
		}
	}
	slices.SortStableFunc(all, func(a, b Shortfall) int { return b.Lost - a.Lost })
	return all
}

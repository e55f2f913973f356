package memory

import (
	"context"
	"slices"
)

var recallLayer = Layer{
	Part:        PartRecall,
	Label:       "Recall",
	Explanation: "Add the past exchanges most like the new message",
	PartLabel:   "Recalled",
	ShortLabel:  "Recalled",
	Source:      "a recalled exchange",

	Switch: describe("recall", "Recall budget", OnRecall|OnLayers, "Tokens of similar past exchanges to add to any strategy; 0 is off").
		whole(0, 1_000_000, func(s *Settings) *int { return &s.Recall }),
	OnValue: "150",
	Options: []Field{
		describe("embedder", "Embedder", OnRecall, "The model that turns exchanges into vectors").
			text(ModelSpec, func(s *Settings) *string { return &s.Embedder }),
		oneOf(describe("retrieval", "Match by", OnRecall, "How exchanges are ranked; without an embedder, always by keywords"),
			func(s *Settings) *Retrieval { return &s.Retrieval },
			Choice{Value: string(Fused), Label: "Both, fused"},
			Choice{Value: string(ByEmbeddings), Label: "Embeddings"},
			Choice{Value: string(ByKeywords), Label: "Keywords (BM25)"}),
	},
	On: Memory.Recalls,

	heading: recallLabel,
	content: func(p Prompt) Content { return Content{Messages: p.Recall.Recalled()} },
	model: func(s *Settings) string {
		if !s.Embeds() {
			return ""
		}
		return s.Embedder
	},
}

const recallLabel = "Earlier exchanges that may be relevant:\n"

const (
	scoresKept = 40
	runnersUp  = 8
	// A search weighs this many of the best exchanges, or more if the budget is large.
	fewestWeighed = 256
)

// Recalls reports whether prompts hold recalled exchanges.
func (m Memory) Recalls() bool { return m.Strategy().Recalls || m.Settings.Recall > 0 }

// RecallBudget is the most tokens of recalled text, labels included.
func (m Memory) RecallBudget() int {
	if m.Strategy().Recalls {
		return m.Settings.Limit
	}
	return m.Settings.Recall
}

// Query asks about what has left the prompt since the last reset.
func (m Memory) Query(text string) Query {
	t := m.Transcript
	return Query{Settings: m.Settings, Text: text, History: t, From: t.TurnsBefore(m.lastReset()), To: t.TurnsBegunBefore(m.PendingStart)}
}

// recallFor searches for a turn's input. Rules may drop more as that input arrives, and what they drop is searched too.
func (m Memory) recallFor(ctx context.Context, retriever Retriever, input *Message) *Recall {
	if m.Recalls() && m.dropsOnInput() {
		m = m.cutAt(min(m.checkedWith(input).WindowStart, len(m.Transcript)), 0)
	}
	return m.Recall(ctx, retriever, m.Query(input.Content))
}

// Recall fills the budget with the best exchanges for q, passing over those that are too big.
// It returns nil if recall is off.
func (m Memory) Recall(ctx context.Context, retriever Retriever, q Query) *Recall {
	if !m.Recalls() {
		return nil
	}
	q.Most = m.exchangesToWeigh()
	r := &Recall{Ranking: retriever.Rank(ctx, q), Searched: max(0, q.To-q.From), Budget: m.RecallBudget(), Before: m.PendingStart}
	// The heading may have to open the system message, which costs no more than an envelope.
	tokensLeft, skipped := r.Budget-m.Settings.Encoding.CountLines(recallLabel), 0
	if !m.Settings.hasInstructions() {
		tokensLeft -= m.Settings.Counting.envelope()
	}
	ranked := r.Candidates
	r.Candidates = nil
	for _, c := range ranked {
		from, to := m.Transcript.Start(c.Turn), min(m.Transcript.End(c.Turn), r.Before)
		c.Tokens = m.Transcript[:to].tokensFrom(from, m.Settings.Encoding, line)
		c.Fits = c.Tokens <= tokensLeft
		if c.Fits {
			tokensLeft -= c.Tokens
			if m.Transcript.UsesTools() {
				r.Spans = append(r.Spans, Span{From: from, To: to})
			}
		} else {
			skipped++
		}
		switch {
		case c.Fits && len(r.Candidates) >= scoresKept:
			r.AlsoFitted = append(r.AlsoFitted, c.Turn)
		case c.Fits, skipped <= runnersUp:
			r.Candidates = append(r.Candidates, c)
		}
	}
	slices.SortFunc(r.Spans, func(a, b Span) int { return a.From - b.From })
	slices.Sort(r.AlsoFitted) // one turn's list is then much like the next one's, which compresses well
	return r
}

// exchangesToWeigh is enough exchanges of average size to fill the budget twice.
func (m Memory) exchangesToWeigh() int {
	average := m.Transcript.total(m.Settings.Encoding, line) / max(1, m.Transcript.Turns())
	return max(fewestWeighed, 2*m.RecallBudget()/max(1, average))
}

// Recallable reports whether a search could bring the message with this index back.
func (m Memory) Recallable(index int) bool {
	return m.Recalls() && index >= m.lastReset() && index < m.PendingStart
}

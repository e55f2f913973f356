package policy

import (
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy/recall"
)

// PartRecall is the share of a prompt that recalled exchanges take.
const PartRecall memory.Part = recallName

const (
	recallName = "recall"
	// recallStrategy has recall built in, with the token limit as its budget.
	recallStrategy = "vector"
	recallLabel    = "Earlier exchanges that may be relevant:\n"
)

var recallStep = Step{
	Step: memory.Step{
		Name:   recallName,
		LookUp: recallFor,
		Shape: func(p memory.Prompt) memory.Plan {
			return p.Plan.WithSection(memory.Section{Part: PartRecall, Heading: recallLabel, Quotes: RecallIn(p.Lookups).Recalled()})
		},
	},
	Switch: whole(Field{
		Name: "recall", Label: "Recall budget", Help: "Tokens of similar past exchanges to add to any strategy; 0 is off",
		Max: 1_000_000, Unit: Tokens, Group: RecallGroup, Affects: OnLayers, Plural: "recalls",
		Applies: func(s *memory.Settings) bool { return s.Strategy != recallStrategy },
	}, func(s *memory.Settings) *int { return &s.Recall }),
	Options: []*Field{
		text(Field{
			Name: "embedder", Label: "Embedder", Help: "The model that turns exchanges into vectors",
			Control: ModelSpec, Group: RecallGroup, Affects: OnLayers, StaysOpen: true,
		}, func(s *memory.Settings) *string { return &s.Embedder }),
		oneOf(Field{
			Name: "retrieval", Label: "Match by", Help: "How exchanges are ranked; without an embedder, always by keywords",
			Group: RecallGroup, Affects: OnLayers, StaysOpen: true,
			Choices: []Choice{
				{Value: string(memory.Fused), Label: "Both, fused"},
				{Value: string(memory.ByEmbeddings), Label: "Embeddings"},
				{Value: string(memory.ByKeywords), Label: "Keywords (BM25)"},
			},
		}, func(s *memory.Settings) *memory.Retrieval { return &s.Retrieval }),
	},
	Layer: &Layer{
		Label: "Recall", Explanation: "Add the past exchanges most like the new message", OnValue: "150",
		PartLabel: "Recalled", ShortLabel: "Recalled", Source: "a recalled exchange",
	},

	Model:      func(s *memory.Settings) string { return onlyIf(s.Embeds(), s.Embedder) },
	LookedUp:   embeddedTexts,
	NewDetails: func() memory.Details { return &Recall{} },
	Warning:    func(t memory.Turn) string { return RecallIn(t.Lookups).Warning() },
}

const (
	scoresKept = 40
	runnersUp  = 8
	// A search weighs this many of the best exchanges, or more if the budget is large.
	fewestWeighed = 256
)

// Recalls reports whether prompts hold recalled exchanges.
func Recalls(m memory.Memory) bool { return m.Step(recallName) != nil }

// RecallBudget is the most tokens of recalled text, labels included.
func RecallBudget(m memory.Memory) int {
	if m.Settings.Strategy == recallStrategy {
		return m.Settings.Limit
	}
	return m.Settings.Recall
}

// RecallQuery asks about what has left the prompt since the last reset.
func RecallQuery(m memory.Memory, text string) memory.Query {
	t := m.Transcript
	return memory.Query{Settings: m.Settings, Text: text, History: t, From: t.TurnsBefore(m.LastReset()), To: t.TurnsBegunBefore(m.PendingStart)}
}

// recallFor searches for an input. Rules may drop more as that input arrives, and what they drop is searched too.
// An input that the transcript has already does not find its own turn.
func recallFor(ctx context.Context, roles memory.Roles, m memory.Memory, input *conversation.Message) *memory.Update {
	t, isAgain := m.Transcript, false
	if turns := t.Turns(); turns > 0 {
		isAgain = t.Input(turns) == input
	}
	if !isAgain {
		m = m.CutAt(min(m.OnInput(ctx, input).WindowStart, len(t)), 0)
	}
	q := RecallQuery(m, input.Content)
	if isAgain {
		q.To = min(q.To, t.Turns()-1)
	}
	return new(fillBudget(ctx, roles.Retriever, m, q).Update())
}

// fillBudget fills it with the best exchanges for q, passing over those that are too big.
func fillBudget(ctx context.Context, retriever memory.Retriever, m memory.Memory, q memory.Query) *Recall {
	q.Most = exchangesToWeigh(m)
	r := &Recall{Ranking: retriever.Rank(ctx, q), Searched: max(0, q.To-q.From), Budget: RecallBudget(m), Before: m.PendingStart}
	tokensLeft, skipped := tokensUnder(m.Settings, recallLabel, r.Budget), 0
	ranked := r.Candidates
	r.Candidates = nil
	for _, c := range ranked {
		from, to := m.Transcript.Start(c.Turn), min(m.Transcript.End(c.Turn), r.Before)
		c.Tokens = m.Transcript[:to].TokensFrom(from, m.Settings.Encoding, conversation.Line)
		c.Fits = c.Tokens <= tokensLeft
		if c.Fits {
			tokensLeft -= c.Tokens
			if m.Transcript.UsesTools() {
				r.Spans = append(r.Spans, memory.Span{From: from, To: to})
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
	slices.SortFunc(r.Spans, func(a, b memory.Span) int { return a.From - b.From })
	slices.Sort(r.AlsoFitted) // one turn's list is then much like the next one's, which compresses well
	return r
}

// exchangesToWeigh is enough exchanges of average size to fill the budget twice.
func exchangesToWeigh(m memory.Memory) int {
	average := m.Transcript.TokensFrom(0, m.Settings.Encoding, conversation.Line) / max(1, m.Transcript.Turns())
	return max(fewestWeighed, 2*RecallBudget(m)/max(1, average))
}

// Recallable reports whether a search could bring the message with this index back.
func Recallable(m memory.Memory, index int) bool {
	return Recalls(m) && index >= m.LastReset() && index < m.PendingStart
}

// embeddedTexts takes the query, if the call had one, from m's last turn.
func embeddedTexts(m memory.Memory, u memory.Update) string {
	var texts []string
	e := RecallIn([]memory.Update{u}).Embedding
	for _, turn := range e.Turns {
		texts = append(texts, recall.EmbeddedText(m.Settings, recall.Document(m.Transcript, turn-1)))
	}
	if e.Query {
		texts = append(texts, recall.EmbeddedText(m.Settings, m.Transcript.Input(m.Transcript.Turns()).Content))
	}
	return strings.Join(texts, "\n\n———\n\n")
}

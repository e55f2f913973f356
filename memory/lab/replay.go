package lab

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/model"
)

// Replay is a recorded conversation run through a strategy.
type Replay struct {
	Outcome
	Turns []memory.Turn

	retriever memory.Retriever
}

// Replay runs every turn, and then puts the probes. It calls progress, which may be nil, after each turn.
func (b *Bench) Replay(ctx context.Context, settings memory.Settings, spending model.Spending, progress func(memory.Turn)) (*Replay, error) {
	crew := b.freshCrew()
	r := &Replay{Turns: make([]memory.Turn, 0, b.Transcript.Turns()), retriever: crew.Roles(model.CacheOnly).Retriever}
	var err error
	r.Outcome, err = b.play(ctx, settings, crew.Roles(spending), func(t memory.Turn, _ memory.Prompt) {
		if r.Turns = append(r.Turns, t); progress != nil {
			progress(t)
		}
	})
	return r, err
}

// Whole reports whether memory got every answer that its last state needs, as a replay from the cache may not.
func (r *Replay) Whole() bool {
	unembedded := func(t memory.Turn) bool {
		return t.Recall != nil && t.Recall.Searched > 0 && t.Recall.Method == memory.ByKeywords
	}
	return r.Unfinished() == nil && (!r.Memory.Settings.Embeds() || !slices.ContainsFunc(r.Turns, unembedded))
}

// Timeline gives the replay's states to a map of facts.
func (r *Replay) Timeline() Timeline {
	return Timeline{r.Memory.Transcript, func(turn int) memory.Memory { return r.Turns[turn-1].After }, r.retriever}
}

// Answer is what a model replied to a question that left no trace.
type Answer struct {
	Text         string
	PromptTokens int
}

// Ask has m's model answer each question alone. It calls answered after each.
func (b *Bench) Ask(ctx context.Context, m memory.Memory, questions []string, answered func(i int, a Answer)) error {
	roles := b.freshCrew().Roles(model.MayCall)
	m.Transcript = slices.Clip(m.Transcript) // or the answer would take the place of the next recorded turn
	for i, question := range questions {
		turn, err := m.Ask(ctx, roles, question, func(memory.Partial) {})
		if b.report(turn); err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		answered(i, Answer{turn.Reply().Content, turn.Parts.Total()})
	}
	return nil
}

// Questions lists those of the bench's facts.
func (b *Bench) Questions() (questions []string) {
	for _, f := range b.Facts {
		questions = append(questions, f.Question)
	}
	return questions
}

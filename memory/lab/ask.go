package lab

import (
	"context"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/model"
)

// Answer is a model's reply to a question that is not added to the conversation.
type Answer struct {
	Text         string
	PromptTokens int
}

// Ask has m's model answer each question alone. It calls answered after each.
func (r *Replayer) Ask(ctx context.Context, m memory.Memory, questions []string, answered func(i int, a Answer)) error {
	roles := r.freshClient().Roles(model.MayCall)
	m.Transcript = slices.Clip(m.Transcript) // or the answer would take the place of the next recorded turn
	for i, question := range questions {
		prepared, err := r.Client.Prepare(ctx, m, m.NextRequest(m.Transcript, question, time.Time{}))
		if err != nil {
			return err
		}
		turn, err := prepared.Ask(ctx, roles, question, func(memory.Partial) {})
		r.report(turn)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		answered(i, Answer{Text: turn.Reply().Content, PromptTokens: turn.LastRequest().Parts.Total()})
	}
	return nil
}

// Questions lists those of the replayer's facts that are put after the last turn.
func (r *Replayer) Questions() (questions []string) {
	for _, f := range AskedAtTheEnd(r.Facts) {
		questions = append(questions, f.Question)
	}
	return questions
}

// AskedAtTheEnd leaves out the facts that are judged at a request.
func AskedAtTheEnd(facts []*Fact) []*Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f *Fact) bool { return f.At != 0 })
}

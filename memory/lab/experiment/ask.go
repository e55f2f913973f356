package experiment

import (
	"cmp"
	"context"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

// KeptAnswers returns the paid answers that m's model has given to the probes, as far as the first probe that has none.
func (e *Experiment) KeptAnswers(ctx context.Context, m memory.Memory) (answers []lab.Answer, err error) {
	for _, question := range e.replayer.Questions() {
		answer, err := e.answers.get(ctx, m, question)
		if answer == nil {
			return answers, err
		}
		answers = append(answers, *answer)
	}
	return answers, nil
}

// AskProbes has m's model answer the question of each probe, and tells report of the answers so far, at the start and after each.
// It goes on from a run that was stopped, and starts afresh after a whole one. On an error it returns the answers that it has.
func (e *Experiment) AskProbes(ctx context.Context, m memory.Memory, confirmed int, report func([]lab.Answer)) ([]lab.Answer, error) {
	questions := e.replayer.Questions()
	answers, err := e.KeptAnswers(ctx, m)
	if err != nil {
		return nil, err
	}
	if len(answers) == len(questions) {
		answers = nil
	}
	if (len(questions)-len(answers))*policy.RealCallsToAsk(m) > confirmed {
		return answers, errNotConfirmed
	}
	report(answers)
	err = e.perform(ctx, nil, Progress{}, func(func()) error {
		return e.ask(ctx, m, questions[len(answers):], func(a lab.Answer) {
			answers = append(answers, a)
			report(answers)
		})
	})
	return answers, err
}

const errNotConfirmed = memory.InputError(
	"the settings have changed, and this now takes more calls than the page said, so nothing was asked; reload the page",
)

// answerForFree returns nil if the answer would cost something, and none is kept.
func (e *Experiment) answerForFree(ctx context.Context, m memory.Memory, question string) (answer *lab.Answer, err error) {
	if !policy.AsksFreely(m) {
		return e.answers.get(ctx, m, question)
	}
	err = e.ask(ctx, m, []string{question}, func(a lab.Answer) { answer = &a })
	return answer, err
}

// ask goes on after an answer that could not be kept, and reports that at the end.
func (e *Experiment) ask(ctx context.Context, m memory.Memory, questions []string, answered func(lab.Answer)) error {
	var notKept error
	err := e.replayer.Ask(ctx, m, questions, func(i int, a lab.Answer) {
		notKept = cmp.Or(notKept, e.answers.keep(ctx, m, questions[i], a))
		answered(a)
	})
	return cmp.Or(err, notKept)
}

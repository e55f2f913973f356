package views

import (
	"context"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// answerSheet sets a model's answers beside where its prompt held each fact.
type answerSheet struct {
	Subject
	turn int
	// where has an entry for each fact, and answers for the first so many.
	where   []lab.Whereabouts
	answers []lab.Answer
}

func (s Subject) answerSheet(ctx context.Context, turn int, answers []lab.Answer) answerSheet {
	return answerSheet{Subject: s, turn: turn, where: s.locateAll(ctx, s.At(turn)), answers: answers}
}

func (s answerSheet) buttonLabel() string {
	if len(s.answers) > 0 && len(s.answers) == len(s.Facts) {
		return "Ask " + count(len(s.Facts), "question") + " again"
	}
	return "Ask " + count(len(s.Facts), "question")
}

// QuestionsAndAnswers offers to have the model answer each fact's question after a turn, and shows the answers so far.
// It starts at once if that costs nothing.
func QuestionsAndAnswers(s Subject, turn int, answers []lab.Answer) templ.Component {
	return prepared(func(ctx context.Context) templ.Component { return questionsSheet(s.answerSheet(ctx, turn, answers)) })
}

// Answers shows the first so many answers.
func Answers(s Subject, turn int, answers []lab.Answer) templ.Component {
	return prepared(func(ctx context.Context) templ.Component { return answersChanged(s.answerSheet(ctx, turn, answers)) })
}

func (s Subject) callsToAsk(m memory.Memory) int { return policy.RealCallsToAsk(m) * len(s.Facts) }

func (s Subject) costOfAsking(m memory.Memory) string {
	calls := s.callsToAsk(m)
	switch {
	case policy.AsksFreely(m):
		return ""
	case calls == 0:
		return "the agent may search"
	}
	return "up to " + count(calls, "call") + " to a real model" + priceTag(s.Prices, model.ExpectedToAsk(m, len(s.Facts)))
}

package collection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
)

// Asked is how a model's answers under a policy and under full history compare with the recording.
type Asked struct {
	Model string `json:"model"`
	// Requests were put to it, of Possible.
	Requests int `json:"requests"`
	Possible int `json:"possible"`
	// These four count the requests by where the answer matched. What misses under full history too is the model's own noise.
	Both            int `json:"both"`
	OnlyFullHistory int `json:"only_full_history"`
	OnlyPolicy      int `json:"only_policy"`
	Neither         int `json:"neither"`
	// Misses are the requests that OnlyFullHistory counts.
	Misses []Miss `json:"misses"`
	// Failures say why the other requests have no verdict.
	Failures []string `json:"failures"`
	// Caveat is empty unless the model had to be asked otherwise than an application would ask it.
	Caveat string `json:"caveat,omitempty"`
	// Calls were answered by the model and not by the cache. Usage sums the provider's own counts of them.
	Calls int                `json:"calls"`
	Usage conversation.Usage `json:"usage"`
}

// Miss is a request that the model answered as recorded under full history, and not under the policy.
type Miss struct {
	Conversation string `json:"conversation"`
	At           *int   `json:"at"`
	Question     string `json:"question,omitempty"`
	Wanted       string `json:"wanted"`
	Answer       string `json:"answer"`
}

// String names the miss in one line.
func (m Miss) String() string {
	return fmt.Sprintf("%s got %s, and only with full history %s",
		placeName(m.Conversation, m.At, m.Question), quoted(m.Answer), prose.Excerpt(m.Wanted, 80))
}

// mostFailuresInARow is how many trials may fail before the model is taken to be down.
const mostFailuresInARow = 3

// Ask makes the trials, and calls progress after each. No tool is run. Answers stay cached if it fails or is stopped.
func (s Sample) Ask(ctx context.Context, spec string, progress func(done int)) (*Asked, error) {
	asked := &Asked{Model: spec, Requests: len(s.Trials), Possible: s.Possible, Misses: []Miss{}, Failures: []string{}}
	failuresInARow := 0
	for i, trial := range s.Trials {
		err := asked.try(ctx, trial)
		_, modelFailed := errors.AsType[memory.ModelError](err)
		switch {
		case err == nil:
			failuresInARow = 0
		case modelFailed && failuresInARow+1 < mostFailuresInARow:
			failuresInARow++
			asked.Failures = append(asked.Failures, placeName(trial.name, trial.at, trial.wanted.question)+" failed: "+err.Error())
		default:
			return nil, err
		}
		progress(i + 1)
	}
	return asked, nil
}

func (a *Asked) try(ctx context.Context, t Trial) error {
	underFull, err := a.send(ctx, t, t.underFull)
	if err != nil {
		return err
	}
	underPolicy, err := a.send(ctx, t, t.underPolicy)
	if err != nil {
		return err
	}
	switch fullMatches, policyMatches := t.wanted.isMatchedBy(underFull), t.wanted.isMatchedBy(underPolicy); {
	case fullMatches && policyMatches:
		a.Both++
	case fullMatches:
		a.OnlyFullHistory++
		a.Misses = append(a.Misses, Miss{
			Conversation: t.name, At: t.at, Question: t.wanted.question, Wanted: t.wanted.String(), Answer: textOf(underPolicy),
		})
	case policyMatches:
		a.OnlyPolicy++
	default:
		a.Neither++
	}
	return nil
}

func (a *Asked) send(ctx context.Context, t Trial, p memory.Prompt) (*conversation.Message, error) {
	answer, err := t.client.Resend(ctx, p)
	a.Caveat = cmp.Or(answer.Caveat, a.Caveat)
	if !answer.Cached && err == nil {
		a.Calls++
		a.Usage.InputTokens += answer.Usage.InputTokens
		a.Usage.OutputTokens += answer.Usage.OutputTokens
	}
	return messageOf(answer), err
}

// condition requires that every trial was made, and that the policy's matches are the target's share of full history's.
func (a *Asked) condition(goal lab.Goal) Condition {
	matches := lab.Result{Kept: a.Both + a.OnlyPolicy, Probes: a.Both + a.OnlyFullHistory}
	c := Condition{Name: "ask", Met: len(a.Failures) == 0 && goal.Meets(matches), Finding: a.finding()}
	if matches.Probes == 0 {
		c.Inconclusive = c.Met
	} else {
		c.Finding += fmt.Sprintf(", and the target is %g%% of that", goal.Target)
	}
	return c
}

func (a *Asked) finding() string {
	text := fmt.Sprintf("%s matched the recording in %d of %s under these settings, and in %d under full history",
		a.Model, a.Both+a.OnlyPolicy, prose.Count(a.Requests, "request"), a.Both+a.OnlyFullHistory)
	if failed := len(a.Failures); failed > 0 {
		text += fmt.Sprintf("; %d failed", failed)
	}
	if a.Both+a.OnlyFullHistory == 0 {
		text += ", so its answers say nothing about memory"
	}
	return text
}

// Sentences describe what was found, and what it does not show.
func (a *Asked) Sentences() string {
	if a.Requests == 0 {
		return "No request has an answer that could be compared with the recording, so none was sent."
	}
	const counts = "%s.\nOnly with full history: %d. Only with these settings: %d. With neither: %d, which memory is not blamed for.\n%s"
	return strings.TrimSpace(fmt.Sprintf(counts, a.finding(), a.OnlyFullHistory, a.OnlyPolicy, a.Neither, a.Caveat))
}

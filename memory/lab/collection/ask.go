package collection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
)

// Asked is how a model's answers under some settings compare with the recording, beside those of a control,
// which is sent what was recorded.
type Asked struct {
	Model string `json:"model"`
	// ControlModels answered the control.
	ControlModels []string `json:"control_models"`
	// Requests were put to it, of Possible.
	Requests int `json:"requests"`
	Possible int `json:"possible"`
	// These four count the requests by where the answer matched. What misses in the control too is the model's own noise.
	Both        int `json:"both"`
	OnlyControl int `json:"only_full_history"`
	OnlyPolicy  int `json:"only_policy"`
	Neither     int `json:"neither"`
	// Change is that of the share which matched, from the control to the settings. Interval holds it with a confidence of 95%.
	Change   float64    `json:"change"`
	Interval [2]float64 `json:"interval"`
	// Cost and ControlCost are the estimates for all the conversations, in dollars.
	Cost        float64 `json:"estimated_cost"`
	ControlCost float64 `json:"control_cost"`
	// Misses are the requests that OnlyControl counts.
	Misses []Miss `json:"misses"`
	// Failures say why the other requests have no verdict.
	Failures []string `json:"failures"`
	// Caveat is empty unless the model had to be asked otherwise than an application would ask it.
	Caveat string `json:"caveat,omitempty"`
	// Calls were answered by the model and not by the cache. Usage sums the provider's own counts of them.
	Calls int                `json:"calls"`
	Usage conversation.Usage `json:"usage"`
}

// Miss is a request that the model answered as recorded in the control, and not under the settings.
type Miss struct {
	Conversation string `json:"conversation"`
	At           *int   `json:"at"`
	Question     string `json:"question,omitempty"`
	Wanted       string `json:"wanted"`
	Answer       string `json:"answer"`
}

// String names the miss in one line.
func (m Miss) String() string {
	return fmt.Sprintf("%s got %s, and only in the control %s",
		placeName(m.Conversation, m.At, m.Question), quoted(m.Answer), prose.Excerpt(m.Wanted, 80))
}

// mostFailuresInARow is how many trials may fail before the model is taken to be down.
const mostFailuresInARow = 3

// Ask makes the trials, and calls progress after each. No tool is run. Answers stay cached if it fails or is stopped.
func (s Sample) Ask(ctx context.Context, spec string, progress func(done int)) (*Asked, error) {
	asked := &Asked{Model: spec, Requests: len(s.Trials), Possible: s.Possible, Misses: []Miss{}, Failures: []string{}}
	asked.Cost, asked.ControlCost = s.prices.Cost(s.bill), s.prices.Cost(s.controlBill)
	failuresInARow := 0
	for i, trial := range s.Trials {
		if spec := trial.control.Memory.Settings.Model; !slices.Contains(asked.ControlModels, spec) {
			asked.ControlModels = append(asked.ControlModels, spec)
		}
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
	asked.estimateChange()
	return asked, nil
}

func (a *Asked) try(ctx context.Context, t Trial) error {
	control, err := a.send(ctx, t, t.control)
	if err != nil {
		return err
	}
	underPolicy, err := a.send(ctx, t, t.underPolicy)
	if err != nil {
		return err
	}
	switch controlMatches, policyMatches := t.wanted.isMatchedBy(control), t.wanted.isMatchedBy(underPolicy); {
	case controlMatches && policyMatches:
		a.Both++
	case controlMatches:
		a.OnlyControl++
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

func (a *Asked) answered() int { return a.Requests - len(a.Failures) }

// estimateChange uses Agresti and Min's interval for paired outcomes, which stays sound for few requests.
func (a *Asked) estimateChange() {
	const z = 1.96
	n, gained, differing := float64(a.answered()), float64(a.OnlyPolicy-a.OnlyControl), float64(a.OnlyPolicy+a.OnlyControl)
	middle, margin := gained/(n+2), z*math.Sqrt(differing+1-gained*gained/(n+2))/(n+2)
	a.Change = gained / max(1, n)
	a.Interval = [2]float64{max(-1, min(a.Change, middle-margin)), min(1, max(a.Change, middle+margin))}
}

// canTell is false if the control itself matched under a quarter of the requests. The model then does not stand for the recorded one.
func (a *Asked) canTell() bool {
	matches := a.Both + a.OnlyControl
	return matches > 0 && 4*matches >= a.answered()
}

// condition requires that every trial was made, and that the settings' matches are the target's share of the control's.
func (a *Asked) condition(goal lab.Goal) Condition {
	matches := lab.Result{Kept: a.Both + a.OnlyPolicy, Probes: a.Both + a.OnlyControl}
	c := Condition{Name: "ask", Met: a.canTell() && len(a.Failures) == 0 && goal.Meets(matches), Inconclusive: !a.canTell(), Finding: a.finding()}
	switch {
	case !a.canTell():
	case goal.Target == 0: // that accepts the losses of a baseline, and not any answer whatever
		c.Met = c.Met && a.Interval[1] >= 0
		c.Finding += ", and the difference must be within chance"
	default:
		c.Finding += fmt.Sprintf(", and the target is %g%% of that", goal.Target)
	}
	return c
}

func (a *Asked) finding() string {
	text := fmt.Sprintf("%s matched the recording in %d of %s under these settings, and the control in %d",
		a.Model, a.Both+a.OnlyPolicy, prose.Count(a.Requests, "request"), a.Both+a.OnlyControl)
	if failed := len(a.Failures); failed > 0 {
		text += fmt.Sprintf("; %d failed", failed)
	}
	if !a.canTell() {
		text += ", which is too few to tell anything"
	}
	return text
}

// Sentences describe what was found, and what it does not show. They hold no text of any conversation.
func (a *Asked) Sentences() (sentences []string) {
	if a.Requests == 0 {
		return []string{"No request has an answer that could be compared with the recording, so none was sent."}
	}
	sentences = []string{
		a.finding() + ".",
		"The control was sent the recorded prompts, instructions and tools, on " + prose.List(a.ControlModels) + ".",
		fmt.Sprintf("Only the control matched: %d. Only these settings: %d. Neither: %d, which the change is not blamed for.", a.OnlyControl, a.OnlyPolicy, a.Neither),
	}
	if a.canTell() {
		const change = "The share that matches changes by %+.0f points (95%% interval %+.0f to %+.0f). A larger --sample narrows that."
		sentences = append(sentences, fmt.Sprintf(change, 100*a.Change, 100*a.Interval[0], 100*a.Interval[1]))
	}
	if a.ControlCost > 0 {
		const saving = "On all the conversations%s, these settings cost an estimated %s against the control's %s, a change of %+.0f%%."
		priced := ""
		if !slices.Equal(a.ControlModels, []string{a.Model}) {
			priced = ", with each side priced as its own model (the other figures are all for the recorded one)"
		}
		sentences = append(sentences, fmt.Sprintf(saving, priced, cost.Money(a.Cost), cost.Money(a.ControlCost), 100*(a.Cost/a.ControlCost-1)))
	}
	if a.Caveat != "" {
		sentences = append(sentences, a.Caveat)
	}
	return sentences
}

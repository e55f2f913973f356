package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// The prompts of stored turns are rebuilt with this text, so changing it would rewrite them.
const agentDirective = `You have one tool. Search takes a few keywords and returns passages about the world. ` +
	`It knows nothing of this conversation, so name what you mean.
To use it, write these three lines and stop:
Thought: what you need to find out
Action: Search
Action Input: the keywords
An Observation with the result will follow. Once you can answer, or if you need no search, write:
Thought: why you can answer
Final Answer: your reply`

const (
	// maxSteps bounds the calls of one agent turn, the last of which must answer.
	maxSteps         = 5
	observationLabel = "Observation: "
	observationLine  = "\nObservation:"
	observationLimit = 300 // tokens
	searchTool       = "Search"
)

// CallsPerReply is the most calls that one reply takes.
func (s *Settings) CallsPerReply() int {
	if s.Agent {
		return maxSteps
	}
	return 1
}

// AgentStep is a call in which the agent did not answer, and what it was told in return.
type AgentStep struct {
	Output string `json:"output"`
	// Thought, Action and Input are read from Output. Action is empty if it could not be read.
	Thought     string `json:"thought,omitempty"`
	Action      string `json:"action,omitempty"`
	Input       string `json:"input,omitempty"`
	Observation string `json:"observation"`
	// Source is where the search looked, if one was made.
	Source string `json:"source,omitempty"`
	Call   Call   `json:"call"`
}

// act carries a step out. Nothing that goes wrong here ends the turn: the agent is told, and goes on.
func (s *Settings) act(ctx context.Context, searcher Searcher, step AgentStep, last bool) AgentStep {
	switch {
	case step.Action == "":
		step.Observation = `That could not be read. Write either "Action: Search" and "Action Input:", or "Final Answer:".`
	case !strings.EqualFold(step.Action, searchTool):
		step.Observation = fmt.Sprintf("There is no tool called %q. The only tool is Search.", prose.Excerpt(step.Action, 40))
	case step.Input == "":
		step.Observation = "Search needs keywords after Action Input."
	default:
		found, err := searcher.Search(ctx, prose.Excerpt(step.Input, 290))
		found = strings.TrimSpace(found)
		step.Source, step.Observation = searcher.Source(), "Nothing was found."
		if err != nil {
			step.Observation = "The search failed: " + err.Error() + "."
		} else if found != "" {
			step.Observation, _ = s.Shorten(found, observationLimit, false)
		}
	}
	if last {
		step.Observation += "\nNo steps are left. Give your Final Answer now."
	}
	return step
}

// runAgent calls the model until it answers. The steps are in the prompt that it returns, even on an error.
func runAgent(ctx context.Context, roles Roles, p Prompt, progress func(Partial)) (Prompt, response, error) {
	for {
		r, err := p.send(ctx, roles.Replier, finalAnswer, progress)
		if errors.Is(err, errEmptyReply) && len(p.AgentSteps) > 0 {
			r.call.Failure, err = "", nil // the steps so far are worth keeping
		}
		if err != nil || r.text != "" {
			return p, r, err
		}
		step, _ := readStep(r.raw)
		ignoresFormat := step.Action == "" && len(p.AgentSteps) > 0 && p.AgentSteps[len(p.AgentSteps)-1].Action == ""
		if ignoresFormat || len(p.AgentSteps) == maxSteps-1 {
			r.text = fallbackAnswer(append(slices.Clip(p.AgentSteps), step))
			return p, r, nil
		}
		step.Call = r.call
		step.Call.Purpose = ForAgent
		isLastSearch := len(p.AgentSteps) == maxSteps-2
		step = p.Memory.Settings.act(ctx, roles.Searcher, step, isLastSearch)
		p = p.Memory.prompt(p.Input, p.Lookups, append(p.AgentSteps, step))
		progress(Partial{Steps: p.AgentSteps, Text: func() string { return "" }})
	}
}

func finalAnswer(output string) string {
	_, answer := readStep(output)
	return answer
}

// fallbackAnswer is the reply of an agent that gave no final answer: the first plain text that it wrote after its last action, or
// else a notice that it was stopped.
func fallbackAnswer(steps []AgentStep) string {
	answer := fmt.Sprintf("(The agent was stopped after %d steps without an answer.)", len(steps))
	for _, step := range slices.Backward(steps) {
		if step.Action != "" {
			break
		}
		text := strings.TrimSpace(finalLabel.ReplaceAllString(thoughtLine.ReplaceAllString(step.Output, ""), ""))
		if text != "" && text != conversation.BlankText {
			answer = text
		}
	}
	return answer
}

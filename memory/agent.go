package memory

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"memplay/memory/prose"
)

// Stored turns refer to this text, as they do to the prompt's labels.
const agentDirective = `You have one tool. Search takes a few keywords and returns passages about the world. It knows nothing of this conversation, so name what you mean.
To use it, write these three lines and stop:
Thought: what you need to find out
Action: Search
Action Input: the keywords
An Observation with the result will follow. Once you can answer, or if you need no search, write:
Thought: why you can answer
Final Answer: your reply`

const (
	// MaxSteps bounds the calls of one agent turn, the last of which must answer.
	MaxSteps         = 5
	observationLabel = "Observation: "
	observationLine  = "\nObservation:"
	observationLimit = 300 // tokens
	searchTool       = "Search"
)

// Step is a call in which the agent did not answer, and what it was told in return.
type Step struct {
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

// Small models dress the labels up in bold, numbers and other capitals.
var (
	finalLabel  = regexp.MustCompile(`(?i)[*_]*final answer[*_]*\s*:[*_]*`)
	actionLines = regexp.MustCompile(`(?i)(?:^|\n)\W*action ?\d*[*_]*\s*:[*_ ]*([^\n]*?)[*_ ]*(?:\s*\n\W*action ?\d* ?input[*_]*\s*:[*_]*\s*([^\n]*)|[\[(]([^\n]*)[\])])`)
	thoughtLine = regexp.MustCompile(`(?i)^\W*thought[*_]*\s*:[*_]*`)
)

// readStep returns the final answer if the output gives one before any action. Otherwise the answer is empty.
// Whatever follows an action is dropped, for the model has made its observation up.
func readStep(output string) (step Step, answer string) {
	final, action := finalLabel.FindStringIndex(output), actionLines.FindStringSubmatchIndex(output)
	switch {
	case final != nil && (action == nil || final[0] < action[0]):
		answer, _, _ = strings.Cut(output[final[1]:], observationLine)
		answer = strings.TrimSpace(answer)
	case action != nil:
		match := actionLines.FindStringSubmatch(output)
		step.Thought = strings.TrimSpace(thoughtLine.ReplaceAllString(output[:action[0]], ""))
		step.Action, step.Input = strings.Trim(match[1], " `\"'.[]"), strings.Trim(cmp.Or(match[2], match[3]), " `\"\r")
		output = output[:action[1]]
	}
	step.Output, _, _ = strings.Cut(output, observationLine)
	step.Output = cmp.Or(strings.TrimSpace(step.Output), blankText)
	return step, answer
}

// act carries a step out. Nothing that goes wrong here ends the turn: the agent is told, and goes on.
func (s *Settings) act(ctx context.Context, searcher Searcher, step Step, last bool) Step {
	switch {
	case step.Action == "":
		step.Observation = `That could not be read. Write either "Action: Search" and "Action Input:", or "Final Answer:".`
	case !strings.EqualFold(step.Action, searchTool):
		step.Observation = fmt.Sprintf("There is no tool called %q. The only tool is Search.", prose.Excerpt(step.Action, 40))
	case step.Input == "":
		step.Observation = "Search needs keywords after Action Input."
	default:
		found, err := searcher.Search(ctx, prose.Excerpt(step.Input, 290))
		step.Source, step.Observation = searcher.Source(), "Nothing was found."
		if err != nil {
			step.Observation = "The search failed: " + err.Error() + "."
		} else if found = strings.TrimSpace(found); found != "" {
			step.Observation, _ = s.cut(found, observationLimit, false)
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
		if err != nil || r.text != "" {
			return p, r, err
		}
		step, _ := readStep(r.raw)
		// A model that has twice ignored the format is taken at its word.
		ignoresFormat := step.Action == "" && len(p.Steps) > 0 && p.Steps[len(p.Steps)-1].Action == ""
		switch outOfSteps := len(p.Steps) == MaxSteps-1; {
		case ignoresFormat, outOfSteps && step.Action == "":
			r.text = step.Output
			return p, r, nil
		case outOfSteps:
			r.text = fmt.Sprintf("(The agent was stopped after %d steps without an answer.)", MaxSteps)
			return p, r, nil
		}
		step.Call = r.call
		step.Call.Purpose = ForAgent
		p = p.Memory.prompt(p.Input, p.Recall, append(p.Steps, p.Memory.Settings.act(ctx, roles.Searcher, step, len(p.Steps) == MaxSteps-2)))
		progress(Partial{Steps: p.Steps})
	}
}

func finalAnswer(output string) string {
	_, answer := readStep(output)
	return answer
}

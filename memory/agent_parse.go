package memory

import (
	"cmp"
	"regexp"
	"strings"

	"memplay/memory/conversation"
)

// The patterns are loose because small models write the labels in bold, with numbers, or in another case.
var (
	finalLabel  = regexp.MustCompile(`(?:(?im:^\W*final answer)|[*_]*Final Answer)[*_]*\s*:[*_]*`)
	actionLines = regexp.MustCompile(
		`(?i)(?:^|\n)\W*action ?\d*[*_]*\s*:[*_ ]*([^\n]*?)[*_ ]*` +
			`(?:\s*\n\W*action ?\d* ?input[*_]*\s*:[*_]*\s*([^\n]*)|[\[(]([^\n]*)[\])])`,
	)
	nextLabel   = regexp.MustCompile(`\n(?:Observation|Thought|Action|Question|Final Answer):`)
	thoughtLine = regexp.MustCompile(`(?i)^\W*thought[*_]*\s*:[*_]*`)
)

// readStep returns the final answer if the output gives one before any action. Otherwise the answer is empty.
// Whatever follows an action is dropped, for the model has made its observation up.
func readStep(output string) (step AgentStep, answer string) {
	final, action := finalLabel.FindStringIndex(output), actionLines.FindStringSubmatchIndex(output)
	switch {
	case final != nil && (action == nil || final[0] < action[0]):
		answer = strings.TrimSpace(nextLabel.Split(output[final[1]:], 2)[0])
	case action != nil:
		match := actionLines.FindStringSubmatch(output)
		step.Thought = strings.TrimSpace(thoughtLine.ReplaceAllString(output[:action[0]], ""))
		step.Action, step.Input = strings.Trim(match[1], " `\"'.[]"), strings.Trim(cmp.Or(match[2], match[3]), " `\"\r")
		output = output[:action[1]]
		if strings.EqualFold(step.Action, "Final Answer") {
			answer = step.Input
		}
	}
	step.Output, _, _ = strings.Cut(output, observationLine)
	step.Output = cmp.Or(strings.TrimSpace(step.Output), conversation.BlankText)
	return step, answer
}

package policy

import (
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Explain says in one sentence what the last turn did to the window, and why.
func Explain(m memory.Memory) string {
	if len(m.Transcript) == 0 {
		return "Nothing has been said yet, so the window is empty."
	}
	if m.Transcript.InEmptyChat() {
		return "A new chat starts with an empty window, whatever the strategy."
	}
	if m.JustReset() {
		interval := prose.Count(m.Settings.ResetEvery, "turn")
		return fmt.Sprintf("Memory is reset after every %s, so everything up to here was forgotten.", interval)
	}
	outcome := "nothing left it"
	if StrategyOf(m.Settings).ByRules() {
		outcome += " in this turn"
	}
	if m.Left > 0 {
		outcome = prose.Count(m.Left, "message")
		switch m.Place(m.WindowStart - 1) {
		case memory.Summarized:
			outcome += " moved into the summary"
		case memory.Pending:
			outcome += " must wait for a summary call"
		case memory.Forgotten:
			if Recalls(m) {
				outcome += " can now only be recalled"
			} else {
				outcome += " dropped out of memory"
			}
		}
	}
	return reason(m) + ", so " + outcome + "."
}

// Describe says where the messages stand, and why if that leaves the window empty.
func Describe(m memory.Memory) string {
	text := fmt.Sprintf("the window holds %s of %s", prose.Number(len(m.Window())), prose.Count(len(m.Transcript), "message"))
	for _, rest := range []struct {
		n     int
		place string
	}{{m.PendingCount(), "pending"}, {m.SummarizedCount(), "summarised"}, {m.SummaryStart, "forgotten"}} {
		if rest.n > 0 {
			text += ", with " + prose.Number(rest.n) + " " + rest.place
		}
	}
	if len(m.Window()) == 0 && m.Left > 0 && !m.JustReset() {
		text += ". " + reason(m)
	}
	return text + "."
}

func reason(m memory.Memory) string {
	for _, step := range stepsInUse(m.Settings) {
		if step.Reason != nil {
			return step.Reason(m)
		}
	}
	return "Full history has no limit"
}

// Remarks says, a sentence for each, where a step did something to one of a turn's requests that its user may not expect.
func Remarks(t memory.Turn, r memory.Request) (remarks []string) {
	for _, step := range stepsInUse(t.Before.Settings) {
		if step.Remarks != nil {
			remarks = append(remarks, step.Remarks(t, r)...)
		}
	}
	return withoutEmpty(remarks)
}

// Warning says what memory could not do in a turn, or is empty.
func Warning(t memory.Turn) string {
	var sentences []string
	for _, step := range stepsInUse(t.Before.Settings) {
		sentences = append(sentences, step.warningFor(t))
	}
	return strings.Join(withoutEmpty(sentences), " ")
}

// LookupWarning says what could not be looked up for a prompt, or is empty.
func LookupWarning(p memory.Prompt) string {
	if !slices.ContainsFunc(p.Lookups, func(u memory.Update) bool { return u.Failed() }) {
		return ""
	}
	return Warning(memory.Turn{Before: p.Memory, Lookups: p.Lookups})
}

// warningFor says what the step could not do in a turn, or is empty.
func (step *Step) warningFor(t memory.Turn) string {
	if step.Warning != nil {
		return step.Warning(t)
	}
	if u := memory.UpdateBy(step.Name, t.Updates); u != nil && u.Failed() {
		return "Memory could not update " + step.Layer.Source + ": " + u.Call.Failure + ". The next turn tries again."
	}
	return ""
}

// WarningOn says why the step with a part, such as the summary, could not update that in a turn. It is empty if it could.
func WarningOn(part memory.Part, t memory.Turn) string {
	if part == memory.PartSummary && t.NoSummary {
		return inlineSummary.warningFor(t)
	}
	return StepNamed(string(part)).warningFor(t)
}

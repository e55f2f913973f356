package tune

import (
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

func (t Tuner) origin() string {
	if t.IsOfChats() {
		return "Calls that have come since this page was first opened are left out."
	}
	return t.Survey.Description()
}

// judgedBy says what the probes are.
func (t Tuner) judgedBy() string {
	switch {
	case t.Suggests():
		return collection.SuggestedNotice
	case t.OfNeeds():
		return "A need is a value that the assistant used and that only an earlier message could have supplied. It counts at that request."
	}
	text := "Each conversation is judged by its own probes, or else by the values that its assistant took from earlier messages."
	if passedOver := t.Survey.NeedsPassedOver; passedOver > 0 {
		text += " In those with probes, that leaves out " + prose.Count(passedOver, "such value") + "."
	}
	return text
}

// mostShortfalls keeps the page of a large collection small.
const mostShortfalls = 200

// shortfalls returns the conversations that lost most under a result, and how many more lost something.
func (t Tuner) shortfalls(r lab.Result) (listed []lab.Shortfall, more int) {
	all := t.Tuning.Shortfalls(r)
	listed = all[:min(len(all), mostShortfalls)]
	return listed, len(all) - len(listed)
}

// checkCommand is what holds a user's CI to a result.
func (t Tuner) checkCommand(r lab.Result) string {
	command := "memplay check FILE --all " + lab.Flags(r.Settings)
	if r.Settings.IsCommand() {
		command = "memplay check FILE --all --memory-command COMMAND"
	}
	if summarizer := policy.New(r.Settings).Settings.Summarizer; summarizer != memory.Builtin && lab.CallsRealModels(r.Settings) {
		command += " --summarizer " + summarizer
	}
	if r.Kept < r.Probes {
		command += fmt.Sprint(" --target ", 100*r.Kept/r.Probes)
	}
	return command
}

// numberIn is the end of a conversation's name, such as #3, or is empty.
func numberIn(name string) string {
	if i := strings.LastIndex(name, "#"); i >= 0 {
		return name[i:]
	}
	return ""
}

package librarycode

import (
	"fmt"

	"memplay/memory"
)

// noteDifference notes a setting that the program does not follow. No argument may hold a user's text.
func (d *draft) noteDifference(format string, arguments ...any) {
	d.Differences = append(d.Differences, fmt.Sprintf(format, arguments...))
}

// differs is noteDifference for one that may not apply.
func (d *draft) differs(applies bool, format string, arguments ...any) {
	if applies {
		d.noteDifference(format, arguments...)
	}
}

// atLeastOne returns a number for a library that refuses 0.
func (d *draft) atLeastOne(setting string, n int) int {
	d.differs(n < 1, "%s: it leaves nothing, which the library refuses, so the code has 1.", setting)
	return max(1, n)
}

func (d *draft) noteCounting(followed memory.Counting, how string) {
	d.differs(d.s.Counting != followed, "counting %s, and encoding: %s.", d.s.Counting, how)
}

// noteRules names the rules that differ from those of a library which checks and cuts in only one way.
func (d *draft) noteRules(check memory.Check, cut memory.Cut) {
	d.differs(d.s.Check != check, "check %s: the window is checked %s.", d.s.Check, checks[check])
	d.differs(d.s.Cut != cut, "cut %s: a cut %s.", d.s.Cut, cuts[cut])
}

func (d *draft) noteNoTrigger() {
	d.differs(d.s.Trigger.Value > 0, "trigger %d: every check may cut, whatever the size of the window.", d.s.Trigger.Value)
}

var checks = map[memory.Check]string{
	memory.CheckEachRequest:  "before each request",
	memory.CheckAfterTurn:    "between turns",
	memory.CheckInputAndTurn: "after the user's message and after the turn",
}

var cuts = map[memory.Cut]string{
	memory.CutAfterResults: "that lands on a tool result moves on past it",
	memory.CutAtCall:       "that lands on a tool result moves back to its call",
	memory.CutAtUser:       "moves on to the next user message, and leaves nothing if there is none",
	memory.CutAtUserOrLast: "moves on to the next user message, or else back to the last one",
}

func (d *draft) noteWhatNoLibraryFollows() {
	s := d.s
	d.differs(s.Format == memory.FormatText, "format text: the prompt travels as chat messages.")
	d.differs(s.Agent, "agent: there is no search tool, and no text that teaches its steps. Pass your own tools to chat().")
	d.differs(s.ToolSchemas != "", "tool_schemas: a schema is not a function. Pass the tools themselves to chat().")
	d.differs(s.TopK.Set, "top_k: OpenAI's client does not take it, so it is left to the provider.")
}

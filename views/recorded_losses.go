package views

import (
	"slices"
	"strings"

	"memplay/memory/lab/inspection"
)

// recordedLosses are the values that a watched application's prompts have lacked.
type recordedLosses struct {
	// whenNeeded has, by the index of an answer, the values that it used and that its prompt did not hold.
	whenNeeded map[int][]string
	// onShow are the other needs and facts that had been said, and that the prompt on show does not hold.
	onShow []string
}

// withLosses works them out once for the whole page.
func (p Playground) withLosses() Playground {
	if !p.showsRecorded() || p.turn() == nil {
		return p
	}
	values, shown := inspection.ValuesOf(p.Chat), p.request().Message
	p.losses.whenNeeded = values.LostWhenNeeded(p.hiddenTurns()+1, p.turnNumber())
	wasNeeded := func(value string) bool { return slices.Contains(p.losses.whenNeeded[shown], value) }
	p.losses.onShow = slices.DeleteFunc(values.MissingFrom(p.prompt(), shown), wasNeeded)
	return p
}

// tagAt marks an answer that used a value which its prompt lacked. It is empty for any other.
func (l recordedLosses) tagAt(answer int) string {
	if values := l.whenNeeded[answer]; values != nil {
		return "lost need: " + excerpt(strings.Join(values, ", "), 60)
	}
	return ""
}

// mostLostValues keeps the panel short.
const mostLostValues = 12

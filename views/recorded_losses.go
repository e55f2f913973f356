package views

import (
	"slices"
	"strings"

	"memplay/memory/lab"
	"memplay/memory/transcript"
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
	t, shown := p.Chat.Memory.Transcript, p.request().Message
	derived, _ := lab.ProbesToJudge(t, nil, p.Chat.Settings)
	p.losses.whenNeeded = map[int][]string{}
	var atShown []transcript.Probe
	listed := map[string]bool{}
	for _, f := range lab.Track(t, slices.Concat(p.Chat.Probes, derived)) {
		if len(f.Expect) == 0 {
			continue
		}
		isOnPage := f.Needed.Turn > p.hiddenTurns() && f.Needed.Turn <= p.turnNumber()
		if isOnPage && f.Said > 0 && !slices.Contains(p.losses.whenNeeded[f.At], f.Expected()) {
			if turn := p.turnAt(f.Needed.Turn); !f.Result(turn.RequestPrompt(turn.Request(f.Needed.Request))).Kept {
				p.losses.whenNeeded[f.At] = append(p.losses.whenNeeded[f.At], f.Expected())
			}
		}
		if !listed[f.Expected()] {
			listed[f.Expected()] = true
			atShown = append(atShown, transcript.Probe{At: shown, Expect: f.Expect})
		}
	}
	prompt := p.prompt()
	for _, f := range lab.Track(t, atShown) {
		if f.Said > 0 && !f.Result(prompt).Kept && !slices.Contains(p.losses.whenNeeded[shown], f.Expected()) {
			p.losses.onShow = append(p.losses.onShow, f.Expected())
		}
	}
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

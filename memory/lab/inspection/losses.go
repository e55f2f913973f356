package inspection

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab"
)

// Values are the needs and facts of a watched chat: those that it tracks, and those that are derived from it.
type Values struct {
	chat  *chat.Chat
	facts []*lab.Fact
}

// ValuesOf takes a chat whose History is as it was recorded.
func ValuesOf(c *chat.Chat) Values {
	derived, _ := lab.ProbesToJudge(c.Memory.Transcript, nil, c.Settings)
	probes := slices.DeleteFunc(slices.Concat(c.Probes, derived), func(p formats.Probe) bool { return len(p.Expect) == 0 })
	return Values{chat: c, facts: lab.Track(c.Memory.Transcript, probes)}
}

// LostWhenNeeded has, by the index of each answer in some turns, the values that it used and that its prompt did not hold.
func (v Values) LostWhenNeeded(firstTurn, lastTurn int) map[int][]string {
	lost := map[int][]string{}
	for _, f := range v.facts {
		if f.Said == 0 || f.Needed.Turn < firstTurn || f.Needed.Turn > lastTurn || slices.Contains(lost[f.At], f.Expected()) {
			continue
		}
		turn := v.chat.History[f.Needed.Turn-1]
		if !f.Result(turn.RequestPrompt(turn.Request(f.Needed.Request))).Kept {
			lost[f.At] = append(lost[f.At], f.Expected())
		}
	}
	return lost
}

// MissingFrom lists the values, and any other ids, that had been said before the answer with an index, and that its prompt does not hold.
func (v Values) MissingFrom(prompt memory.Prompt, answer int) (missing []string) {
	var probes []formats.Probe
	listed := map[string]bool{}
	add := func(expect ...string) {
		if key := strings.Join(expect, "\n"); !listed[key] {
			listed[key], probes = true, append(probes, formats.Probe{At: answer, Expect: expect})
		}
	}
	for _, code := range codesLeftOut(v.chat.Memory.Transcript, prompt, answer) {
		add(code)
	}
	for _, f := range v.facts {
		add(f.Expect...)
	}
	for _, f := range lab.Track(v.chat.Memory.Transcript, probes) {
		if f.Said > 0 && !f.Result(prompt).Kept {
			missing = append(missing, f.Expected())
		}
	}
	return missing
}

// RecordedLosses are the values that an application's prompts have lacked.
type RecordedLosses struct {
	// WhenNeeded has, by the index of an answer, the values that it used and that its prompt did not hold.
	WhenNeeded map[int][]string
	// Missing are the other needs and facts that had been said, and that one prompt does not hold.
	Missing []string
}

// LossesUpTo finds those from a turn up to a request, whose prompt is the one for Missing.
func LossesUpTo(c *chat.Chat, firstTurn int, at lab.Moment) RecordedLosses {
	values, turn := ValuesOf(c), c.History[at.Turn-1]
	request := turn.Request(at.Request)
	whenNeeded := values.LostWhenNeeded(firstTurn, at.Turn)
	wasNeeded := func(value string) bool { return slices.Contains(whenNeeded[request.Message], value) }
	missing := values.MissingFrom(turn.RequestPrompt(request), request.Message)
	return RecordedLosses{WhenNeeded: whenNeeded, Missing: slices.DeleteFunc(missing, wasNeeded)}
}

package views

import (
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
)

const tuneIntro = "A sweep replays one conversation with many strategies and limits, and names the cheapest that keeps its facts."

// Tuner is a sweep as far as it has come.
type Tuner struct {
	Study
	Plan  Plan
	Goal  lab.Goal
	Sweep lab.Sweep
	// Unpriced names the models that keep it from ranking by money.
	Unpriced []string
	// Calls is how many calls to real models wait for the user to confirm them.
	Calls int
}

func (t Tuner) title() string { return "Tune: " + title(t.Chat.Head) }

func (t Tuner) page() sweepPage {
	conversation, base := t.Chat.Memory.Transcript, t.Chat.Settings.WithoutRecording()
	return sweepPage{
		path: InTune.of(t.Chat.Head), plan: t.Plan, goal: t.Goal, sweep: t.Sweep,
		suited: t.Plan.Suited(conversation, base), base: base, usesTools: conversation.UsesTools(),
	}
}

// compareURL sets a result beside full history and the chat's own settings, or what was recorded.
func (t Tuner) compareURL(o outcome) string {
	var lanes []memory.Settings
	own := t.Chat.Settings
	if t.Chat.Watched() {
		own = own.Recorded()
	}
	for _, s := range []memory.Settings{o.FullHistory.Settings, own, o.shown.Settings} {
		if !slices.ContainsFunc(lanes, func(other memory.Settings) bool { return other.Label() == s.Label() }) {
			lanes = append(lanes, s)
		}
	}
	return Comparison{Study: t.Study}.link("", lanes, 0)
}

func (t Tuner) otherSettingsNote() string {
	note := "Every other setting is the chat's, and its summariser is " + model.Label(t.Chat.Memory.Settings.Summarizer) + "."
	if edit := t.Chat.Edit(); edit != nil {
		note += " Every summary starts from your edit after turn " + number(edit.Turn) + "."
	}
	return note
}

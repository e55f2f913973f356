package lessons

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// A lesson's texts describe its script. They are shown only for a chat that has had just the script's messages and settings.

// script is what a lesson has done to its chat by some point.
type script struct {
	settings memory.Settings
	turns    []scriptedTurn
	// chatsEnded counts the person's chats before the present one.
	chatsEnded int
}

type scriptedTurn struct {
	input      string
	chatsEnded int
	settings   memory.Settings
}

// changes are all the settings that the scene sets.
func (s Scene) changes() Changes {
	changes := Changes{}
	maps.Copy(changes, s.recording().settings)
	maps.Copy(changes, s.Set)
	return changes
}

// scriptAfter takes a number of steps. The lesson's check has reported any setting that cannot be applied.
func (l *Lesson) scriptAfter(steps int) script {
	s := script{settings: policy.Defaults()}
	_ = l.Settings.applyTo(&s.settings)
	for _, step := range l.Steps[:steps] {
		if step.Clear {
			s.turns, s.chatsEnded = nil, 0
		}
		_ = step.changes().applyTo(&s.settings)
		for _, turn := range step.turns() {
			s.turns = append(s.turns, scriptedTurn{input: turn[0].Content, settings: s.settings, chatsEnded: s.chatsEnded})
		}
		if last := len(s.turns) - 1; step.Later != 0 && last >= 0 {
			s.chatsEnded = s.turns[last].chatsEnded + 1
		}
		if question := strings.TrimSpace(step.Ask); question != "" {
			s.turns = append(s.turns, scriptedTurn{input: question, settings: s.settings, chatsEnded: s.chatsEnded})
		}
	}
	return s
}

// detoursIn says, each in a sentence, how a chat differs from the script. The learner may choose any model.
func (s script) detoursIn(c *chat.Chat) (detours []string) {
	if other := otherSettings(c.Settings, s.settings); other != "" {
		detours = append(detours, "These settings are not the lesson's: "+other+".")
	}
	hasInput := func(t *memory.Turn, scripted scriptedTurn) bool { return t.Input().Content == scripted.input }
	hadSettings := func(t *memory.Turn, scripted scriptedTurn) bool {
		return otherSettings(*t.Before.Settings, *policy.New(scripted.settings).Settings) == ""
	}
	isInItsChat := func(t *memory.Turn, scripted scriptedTurn) bool {
		return t.Before.Transcript.ChatNumber() == scripted.chatsEnded+1
	}
	switch {
	case len(c.History) != len(s.turns):
		detours = append(detours, fmt.Sprintf("The chat has %s, and the script has %d.", prose.Count(len(c.History), "turn"), len(s.turns)))
	case !slices.EqualFunc(c.History, s.turns, hasInput):
		detours = append(detours, "The chat has other messages than the script.")
	case !slices.EqualFunc(c.History, s.turns, isInItsChat), c.Memory.Transcript.ChatNumber() != s.chatsEnded+1:
		detours = append(detours, "A later chat starts at another point than in the script.")
	case detours == nil && !slices.EqualFunc(c.History, s.turns, hadSettings):
		detours = append(detours, "An earlier turn ran under other settings than the lesson's.")
	}
	if c.Edit() != nil {
		detours = append(detours, "The summary has been edited by hand.")
	}
	if c.Memory.Transcript.CorrectedAt() != nil {
		detours = append(detours, "A saved memory has been edited or deleted by hand.")
	}
	return detours
}

// otherSettings lists the labels of those that differ, apart from the models.
func otherSettings(ours, scripted memory.Settings) string {
	var labels []string
	for _, field := range policy.Fields {
		if field.Control != policy.ModelSpec && field.Get(ours) != field.Get(scripted) {
			labels = append(labels, field.Label)
		}
	}
	return strings.Join(labels, ", ")
}

// explain gives a step that has just run its own explanation if that can be relied on, and otherwise only figures from the chat.
func (l *Lesson) explain(step int, at moment, o *StepResult) {
	o.Detours = l.scriptAfter(step + 1).detoursIn(at.chat)
	if o.Detours == nil && !at.allHold(l.Steps[step].Claims) {
		o.Detours = []string{"The model did not answer or summarise as the script expects."}
	}
	o.OffScript = o.Detours != nil
	if o.OffScript {
		o.Observed = at.fill("The last prompt had {prompt_tokens} tokens, and the next starts from {next_tokens}. The panels show what each holds.")
	} else {
		o.Text = at.fill(l.Steps[step].Then)
	}
}

// ReturnToScript empties the lesson's chat and plays the steps before one again, on the built-in model, so that it can be run as written.
func (t Tutor) ReturnToScript(ctx context.Context, chatID string, step int) (*chat.Chat, error) {
	g, _, err := t.guideAt(ctx, chatID, step)
	if err != nil {
		return nil, err
	}
	c, err := t.Open(ctx, g.ID, true)
	for i := 0; i < step && err == nil; i++ {
		if err = t.Run(ctx, chatID, i, g.guessAt(i), quietStage{chats: t.Chats}); err == nil {
			c, err = t.Advance(ctx, chatID, i)
		}
	}
	return c, err
}

func (g *Guide) guessAt(step int) *bool {
	if o := g.outcomeOf(step); o != nil {
		return o.Guess
	}
	return nil
}

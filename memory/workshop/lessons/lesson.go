// Package lessons holds the guided lessons as data, and runs them in ordinary chats.
package lessons

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/policy"
)

// Lesson is one file. docs/workshop.md describes its keys.
type Lesson struct {
	// ID is the file's name, less its number and its extension.
	ID        string `yaml:"-"`
	Title     string
	Summary   string
	Minutes   int
	Settings  Changes
	Steps     []Step
	Challenge Challenge

	source source
}

// Changes are some settings by their JSON keys, each as text that *policy.Field.Set takes.
type Changes map[string]string

func (c Changes) applyTo(s *memory.Settings) error {
	return policy.Change(s, func(name string) (string, bool) {
		text, named := c[name]
		return text, named
	})
}

// Scene is something to read, a panel to watch, and what is then done to the chat, in the order of these fields.
type Scene struct {
	Text  string
	Watch Panel

	Clear bool
	Set   Changes
	// Play is empty, or "tools" for the turns of ToolExample. Its instructions and schemas are set too, unless Set has others.
	Play   string
	Script []Exchange
	// Later, unless it is 0, starts the person's next chat so many days later.
	Later int
	// Ask is sent to the chat's model, which answers from the real prompt.
	Ask string
}

// Exchange is a turn whose reply is scripted.
type Exchange struct {
	User string
	AI   string
}

// Step is a scene with a prediction before it and an explanation after.
type Step struct {
	Scene   `yaml:",inline"`
	Predict Prediction
	// Then may name figures in braces.
	Then string
	// Claims are what Then says has happened.
	Claims []string
}

// Prediction is a question whose answer is yes if a condition holds after the step. A step may have none.
type Prediction struct {
	Question string
	YesIf    string `yaml:"yes_if"`
}

// Challenge is a scene after which the learner takes over.
type Challenge struct {
	Scene `yaml:",inline"`
	Goals []Goal
	Hint  string
	// Then is what was to be learnt.
	Then     string
	Solution Solution
}

// Goal is met if all its checks hold. With Ask, they look at the prompt that this question would get.
type Goal struct {
	Label  string
	Ask    string
	Checks []string
}

// Solution is one way to meet the goals, which proves that there is one.
type Solution struct {
	Set Changes
	Say []string
	// Forget are phrases to remove everywhere.
	Forget []string
}

// Panel names a part of the playground.
type Panel string

// panels lists what a scene can point at, with the name by which the page knows each.
var panels = []struct {
	Panel
	Label string
}{
	{"chat", "Chat"}, {"prompt", "Formatted prompt"}, {"window", "Recent window"}, {"summary", "Moving summary"}, {"recall", "Recall"},
	{"notes", "Entity notes"}, {"across", "Across chats"}, {"chart", "Prompt tokens"}, {"toolbar", "Strategy and its settings"},
}

// Label is empty for a panel that does not exist.
func (p Panel) Label() string {
	for _, known := range panels {
		if known.Panel == p {
			return known.Label
		}
	}
	return ""
}

// scene returns the scene of a step, counted from 0, or of the challenge after the last step.
func (l *Lesson) scene(step int) Scene {
	if step < len(l.Steps) {
		return l.Steps[step].Scene
	}
	return l.Challenge.Scene
}

// scriptVersion changes with whatever the lesson does to its chat, and not with its wording.
func (l *Lesson) scriptVersion() string {
	done := fmt.Appendf(nil, "%q", l.Settings)
	for step := range len(l.Steps) + 1 {
		s := l.scene(step)
		done = fmt.Appendf(done, "%t %q %q %q\n", s.Clear, s.Set, s.Script, s.Ask)
		// Stored progress holds the versions of lessons that play nothing, so nothing may be added to those.
		if s.Play != "" {
			done = fmt.Appendf(done, "%q\n", s.Play)
		}
		if s.Later != 0 {
			done = fmt.Appendln(done, s.Later)
		}
	}
	sum := sha256.Sum256(done)
	return fmt.Sprintf("%x", sum[:8])
}

const chatPrefix = "lesson-"

// ChatID names the chat in which a person takes the lesson.
func (l *Lesson) ChatID() string { return chatPrefix + l.ID }

// Course is the lessons on offer, in order.
type Course []*Lesson

// Number counts lessons from 1, and is 0 if there is none with the id.
func (c Course) Number(id string) int {
	return 1 + slices.IndexFunc(c, func(l *Lesson) bool { return l.ID == id })
}

// Of returns the lesson that is taken in a chat, or nil.
func (c Course) Of(chatID string) *Lesson {
	for _, l := range c {
		if l.ChatID() == chatID {
			return l
		}
	}
	return nil
}

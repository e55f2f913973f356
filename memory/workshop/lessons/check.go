package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
)

// checker gathers a lesson's mistakes.
type checker struct {
	source
	mistakes error
}

func (c *checker) note(path string, err error) {
	if err != nil {
		c.mistakes = errors.Join(c.mistakes, c.mistake(path, err))
	}
}

func (c *checker) require(met bool, path, complaint string) {
	if !met {
		c.note(path, errors.New(complaint))
	}
}

// check returns the mistakes that can be found without playing the lesson.
func (l *Lesson) check() error {
	c := &checker{source: l.source}
	c.require(strings.TrimSpace(l.Title) != "" && len([]rune(l.Title)) <= 80, "title", "a lesson needs a title of up to 80 characters")
	c.require(len(l.Steps) > 0, "steps", "a lesson needs steps")
	c.changes("settings", l.Settings)
	for i, step := range l.Steps {
		path := fmt.Sprint("steps.", i)
		c.scene(path, step.Scene)
		c.figuresIn(path+".then", step.Then)
		c.conditions(path+".claims", step.Claims)
		if p := step.Predict; p != (Prediction{}) {
			_, err := parseCondition(p.YesIf)
			c.note(path+".predict.yes_if", err)
			c.bracesIn(path+".predict.question", p.Question)
			c.require(p.Question != "", path+".predict", "a prediction needs a question")
		}
	}

	ch := l.Challenge
	c.require(len(ch.Goals) > 0, "challenge", "a lesson needs a challenge with goals")
	if len(ch.Goals) > 0 {
		c.scene("challenge", ch.Scene)
		hasSolution := len(ch.Solution.Set)+len(ch.Solution.Say)+len(ch.Solution.Forget) > 0
		c.require(hasSolution, "challenge.solution", "a challenge needs a solution: what to set, say or forget")
	}
	for i, goal := range ch.Goals {
		path := fmt.Sprint("challenge.goals.", i)
		c.require(goal.Label != "" && len(goal.Checks) > 0, path, "a goal needs a label and checks")
		c.figuresIn(path+".label", goal.Label)
		c.conditions(path+".checks", goal.Checks)
	}
	c.figuresIn("challenge.then", ch.Then)
	c.bracesIn("challenge.hint", ch.Hint)
	c.changes("challenge.solution.set", ch.Solution.Set)
	return c.mistakes
}

func (c *checker) scene(path string, s Scene) {
	c.require(strings.TrimSpace(s.Text) != "", path, `"text" is missing`)
	c.bracesIn(path+".text", s.Text)
	var names []string
	for _, p := range panels {
		names = append(names, string(p.Panel))
	}
	c.require(s.Watch.Label() != "", path+".watch", `"watch" must be one of `+strings.Join(names, ", "))
	c.changes(path+".set", s.Set)
	c.require(s.Later >= 0 && s.Later <= chat.MostDaysLater, path+".later", `"later" must be a number of days from 1 to 3,650`)
	if s.Play != "" {
		c.require(s.Play == playTools, path+".play", `"play" must be `+playTools+", the example with tool calls")
		_, err := toolRecording()
		c.note(path+".play", err)
	}
	for i, x := range s.Script {
		path := fmt.Sprint(path, ".script.", i)
		c.require(strings.TrimSpace(x.User) != "" && strings.TrimSpace(x.AI) != "", path, `a scripted turn needs "user" and "ai"`)
		c.note(path, cmp.Or(memory.CheckText(x.User), memory.CheckText(x.AI)))
	}
}

func (c *checker) changes(path string, changes Changes) {
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		switch field := policy.FieldNamed(name); {
		case field == nil:
			c.note(path+"."+name, fmt.Errorf("there is no setting %q; the names have _ where a flag has -", name))
		case field.Control == policy.ModelSpec:
			const complaint = "a lesson cannot choose a model; it starts on the built-in one, and the learner may change that"
			c.note(path+"."+name, errors.New(complaint))
		default:
			c.note(path+"."+name, field.Set(new(memory.Settings), changes[name]))
		}
	}
}

func (c *checker) conditions(path string, texts []string) {
	for i, text := range texts {
		_, err := parseCondition(text)
		c.note(fmt.Sprint(path, ".", i), err)
	}
}

// figuresIn checks a text in which every lower-case word in braces must be a figure.
func (c *checker) figuresIn(path, text string) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		_, err := parseAmount(match[1])
		c.note(path, err)
	}
	c.bracesIn(path, placeholder.ReplaceAllString(text, ""))
}

var (
	inBraces    = regexp.MustCompile(`\{([\w *.-]+)\}`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	likeAFigure = regexp.MustCompile(`(?i)tok[a-z]*s|turns|calls|window.messages`)
)

// bracesIn refuses a misspelt figure. Other words in braces get a warning, because a lesson may quote a prompt's template.
func (c *checker) bracesIn(path, text string) {
	for _, match := range inBraces.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
		_, err := parseAmount(match[1])
		switch {
		case err == nil && placeholder.MatchString(match[0]):
		case likeAFigure.MatchString(match[1]):
			c.note(path, fmt.Errorf("there is no figure %q; they are %s", match[1], namesOf(figures)))
		default:
			slog.Warn(c.mistake(path, fmt.Errorf("%s is no figure, so learners will see it as it is written", match[0])).Error())
		}
	}
}

package lessons

import (
	"context"
	"slices"

	"memplay/memory/chat"
	"memplay/memory/chat/documents"
)

// Progress is how far one person has come. Its JSON is part of the stored format.
type Progress struct {
	// Latest is the id of the lesson that they worked on last.
	Latest  string           `json:"latest,omitempty"`
	Lessons map[string]Place `json:"lessons,omitempty"`
}

// Passed counts the lessons of a course whose challenge they have met.
func (p Progress) Passed(c Course) (passed int) {
	for _, l := range c {
		if p.Lessons[l.ID].Passed {
			passed++
		}
	}
	return passed
}

// in returns the place in a lesson, which the teacher may have edited since.
func (p Progress) in(l *Lesson) Place {
	place := p.Lessons[l.ID]
	finishedEarly := place.Step < len(l.Steps) && place.Finished()
	if place.Script != "" && place.Script != l.scriptVersion() || place.Step > len(l.Steps) || finishedEarly {
		return Place{Passed: place.Passed, Hidden: place.Hidden, Script: editedScript, Outdated: true}
	}
	return place
}

// editedScript matches no real script version, so that a place stays outdated until the lesson is started again.
const editedScript = "edited"

// Place is where someone stands in one lesson.
type Place struct {
	// Step counts from 0, and the challenge comes after the last.
	Step int `json:"step"`
	// Done counts the step's actions that have been begun, so that one which was stopped can go on.
	Done int `json:"done,omitempty"`
	// From is how many turns the chat had when the step began.
	From int `json:"from,omitempty"`
	// Outcome is nil until the step has run.
	Outcome *StepResult `json:"outcome,omitempty"`
	// Passed stays set if they take the lesson again.
	Passed bool `json:"passed,omitempty"`
	Hidden bool `json:"hidden,omitempty"`
	// Earlier is how the step before this one ended, and so on back. Format 1 kept none, so the chain may end early.
	Earlier *Place `json:"earlier,omitempty"`
	// Behind is how many steps they have gone back to reread.
	Behind int `json:"behind,omitempty"`
	// Script is the version of the lesson that they began. It is empty in format 1.
	Script string `json:"script,omitempty"`

	// Outdated is true if the lesson's script has changed since, so that it must be started again.
	Outdated bool `json:"-"`
	// Deleted is true if the lesson's chat is gone. Only Passed then holds.
	Deleted bool `json:"-"`
}

// Finished reports whether they have ended the lesson with its challenge met.
func (p Place) Finished() bool { return p.Outcome != nil && p.Outcome.Finished }

// next is the start of the step after.
func (p Place) next() Place {
	ended := &Place{Step: p.Step, Outcome: p.Outcome, Earlier: p.Earlier}
	return Place{Step: p.Step + 1, Passed: p.Passed, Earlier: ended, Script: p.Script}
}

// StepResult is what a step came to, as it was then.
type StepResult struct {
	// Guess is nil if they made none.
	Guess  *bool `json:"guess,omitempty"`
	Answer bool  `json:"answer"`
	// Text is the lesson's explanation with its figures. For a challenge it is empty until that is met.
	Text string `json:"text,omitempty"`
	// OffScript is true if the chat had left the script, so that no Text is to be shown. Up to format 3 it lacks the next two.
	OffScript bool `json:"off_script,omitempty"`
	// Detours say how it had, and Observed is what its figures were.
	Detours  []string `json:"detours,omitempty"`
	Observed string   `json:"observed,omitempty"`
	Finished bool     `json:"finished,omitempty"`
}

// Tutor takes one person through a course.
type Tutor struct {
	Course Course
	Chats  *chat.Service
}

func (t Tutor) progress() documents.Doc[Progress] {
	return chat.PersonalDocument[Progress](t.Chats, "progress")
}

// Progress returns the person's progress, adjusted for lessons that have been edited and chats that have been deleted.
func (t Tutor) Progress(ctx context.Context) (Progress, error) {
	p, err := t.progress().Read(ctx)
	if err != nil || len(p.Lessons) == 0 {
		return p, err
	}
	heads, err := t.Chats.List(ctx)
	for _, l := range t.Course {
		place, opened := p.Lessons[l.ID]
		switch {
		case !opened:
		case slices.ContainsFunc(heads, func(h chat.Head) bool { return h.ID == l.ChatID() }):
			p.Lessons[l.ID] = p.in(l)
		default:
			p.Lessons[l.ID] = Place{Passed: place.Passed, Deleted: true}
		}
	}
	return p, err
}

// PlaceIn returns where the person stands in the lesson of one of their chats. For any other chat it is the zero Place.
func (t Tutor) PlaceIn(ctx context.Context, chatID string) (Place, error) {
	l := t.Course.Of(chatID)
	if l == nil {
		return Place{}, nil
	}
	p, err := t.progress().Read(ctx)
	return p.in(l), err
}

// move changes the person's place in a lesson, even if ctx has ended.
func (t Tutor) move(ctx context.Context, l *Lesson, change func(*Place)) error {
	_, err := t.progress().Revise(context.WithoutCancel(ctx), func(p *Progress) error {
		place := p.in(l)
		change(&place)
		if p.Lessons == nil {
			p.Lessons = map[string]Place{}
		}
		p.Latest, p.Lessons[l.ID] = l.ID, place
		return nil
	})
	return err
}

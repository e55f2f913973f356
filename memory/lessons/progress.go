package lessons

import (
	"context"

	"memplay/memory/chat"
	"memplay/memory/shelf"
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

// in moves a place that is beyond the end, as after the teacher has shortened the lesson, to its challenge.
func (p Progress) in(l *Lesson) Place {
	place := p.Lessons[l.ID]
	if place.Step > len(l.Steps) {
		return Place{Step: len(l.Steps), Passed: place.Passed}
	}
	return place
}

// Place is where someone stands in one lesson.
type Place struct {
	// Step counts from 0, and the challenge comes after the last.
	Step int `json:"step"`
	// Done counts the step's actions that have been carried out, so that one which was stopped can go on.
	Done int `json:"done,omitempty"`
	// From is how many turns the chat had when the step began.
	From int `json:"from,omitempty"`
	// Outcome is nil until the step has run.
	Outcome *Outcome `json:"outcome,omitempty"`
	// Passed stays set if they take the lesson again.
	Passed bool `json:"passed,omitempty"`
	Hidden bool `json:"hidden,omitempty"`
}

// Outcome is what a step came to, as it was then.
type Outcome struct {
	// Guess is nil if they made none.
	Guess  *bool `json:"guess,omitempty"`
	Answer bool  `json:"answer"`
	// Text is the lesson's explanation with its figures. For a challenge it is empty until that is met.
	Text string `json:"text,omitempty"`
	// OffScript is true if something that Text claims did not happen.
	OffScript bool `json:"off_script,omitempty"`
	Finished  bool `json:"finished,omitempty"`
}

// Tutor takes one person through a course.
type Tutor struct {
	Course Course
	Chats  *chat.Service
}

func (t Tutor) progress() shelf.Doc[Progress] { return chat.PersonalDoc[Progress](t.Chats, "progress") }

// Progress returns the person's.
func (t Tutor) Progress(ctx context.Context) (Progress, error) { return t.progress().Read(ctx) }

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

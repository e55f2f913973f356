package workshop

import (
	"fmt"

	"memplay/memory/workshop/lessons"
)

// ProgressLabel says how far someone is in a lesson that they have opened.
func ProgressLabel(l *lessons.Lesson, p lessons.Place) string {
	switch {
	case p.Deleted:
		return "its chat is deleted"
	case p.Outdated:
		return "to be started again"
	case p.Finished():
		return "done"
	case p.Step >= len(l.Steps):
		return "challenge"
	}
	return fmt.Sprintf("step %d of %d", p.Step+1, len(l.Steps))
}

// underWay reports whether someone has a place in a lesson to go on from.
func underWay(progress lessons.Progress, l *lessons.Lesson) bool {
	place, opened := progress.Lessons[l.ID]
	return opened && !place.Deleted && !place.Outdated && !place.Finished()
}

// upNext is the first lesson that has not been passed, or nil.
func upNext(course lessons.Course, progress lessons.Progress) *lessons.Lesson {
	for _, l := range course {
		if !progress.Lessons[l.ID].Passed {
			return l
		}
	}
	return nil
}

// LessonURL starts a lesson, or goes on with it.
func LessonURL(l *lessons.Lesson) string { return "/lessons/" + l.ID }

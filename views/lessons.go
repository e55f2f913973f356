package views

import (
	"fmt"
	"strings"

	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/workshop/lessons"
)

// progressLabel says how far someone is in a lesson that they have opened.
func progressLabel(l *lessons.Lesson, p lessons.Place) string {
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

// shownProgressLabel is the progressLabel of the step that the guide shows.
func shownProgressLabel(g *lessons.Guide) string {
	if g.Behind > 0 {
		return progressLabel(g.Lesson, lessons.Place{Step: g.Shown()})
	}
	return progressLabel(g.Lesson, g.Place)
}

// underWay reports whether someone has a place in a lesson to go on from.
func underWay(progress lessons.Progress, l *lessons.Lesson) bool {
	place, opened := progress.Lessons[l.ID]
	return opened && !place.Deleted && !place.Outdated && !place.Finished()
}

// stepValues tell the server which step the page had reached.
func stepValues(g *lessons.Guide) string { return fmt.Sprintf(`{"step": %d}`, g.Step) }

// upNext is the first lesson that has not been passed, or nil.
func upNext(course lessons.Course, progress lessons.Progress) *lessons.Lesson {
	for _, l := range course {
		if !progress.Lessons[l.ID].Passed {
			return l
		}
	}
	return nil
}

func lessonURL(l *lessons.Lesson) string { return "/lessons/" + l.ID }

// sceneEffects lists what running a scene will do, so that nothing in the chat comes as a surprise.
func (p Playground) sceneEffects(s lessons.Scene) (items []string) {
	if s.Clear {
		items = append(items, "Clears the chat")
	}
	after := p.Chat.Settings
	var changes []string
	for _, field := range policy.Fields {
		text, named := s.Set[field.Name]
		if !named {
			continue
		}
		if err := field.Set(&after, text); err != nil {
			continue
		}
		if field.Get(after) != field.Get(p.Chat.Settings) {
			changes = append(changes, field.Label+": "+excerpt(field.Describe(after), 40))
		}
	}
	if changes != nil {
		items = append(items, "Sets "+strings.Join(changes, "; "))
	}
	m := policy.New(after)
	turns := s.ScriptedTurns()
	calls := model.ExpectedForTurns(m, turns)
	if s.Play != "" {
		items = append(items, "Sets the example's instructions and tools")
	}
	if turns > 0 {
		items = append(items, "Plays "+count(turns, "scripted turn"))
	}
	if s.Ask != "" {
		items = append(items, "Sends “"+strings.TrimSpace(s.Ask)+"”, answered live by "+model.Label(after.Model))
		calls = calls.Plus(model.ExpectedForTurns(m, 1)).Plus(model.ExpectedToAsk(m, 1))
	}
	if calls.Calls > 0 {
		items = append(items, "Makes up to "+count(calls.Calls, "call")+" to a real model"+priceTag(p.Prices, calls))
	}
	return items
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

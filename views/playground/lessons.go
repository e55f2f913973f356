package playground

import (
	"fmt"
	"strings"

	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/memory/workshop/lessons"
	"memplay/views/ui"
	"memplay/views/workshop"
)

// shownProgressLabel is the workshop.ProgressLabel of the step that the guide shows.
func shownProgressLabel(g *lessons.Guide) string {
	if g.Behind > 0 {
		return workshop.ProgressLabel(g.Lesson, lessons.Place{Step: g.Shown()})
	}
	return workshop.ProgressLabel(g.Lesson, g.Place)
}

// stepValues tell the server which step the page had reached.
func stepValues(g *lessons.Guide) string { return fmt.Sprintf(`{"step": %d}`, g.Step) }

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
			changes = append(changes, field.Label+": "+prose.Excerpt(field.Describe(after), 40))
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
		items = append(items, "Plays "+prose.Count(turns, "scripted turn"))
	}
	if s.Ask != "" {
		items = append(items, "Sends “"+strings.TrimSpace(s.Ask)+"”, answered live by "+model.Label(after.Model))
		calls = calls.Plus(model.ExpectedForTurns(m, 1)).Plus(model.ExpectedToAsk(m, 1))
	}
	if calls.Calls > 0 {
		items = append(items, "Makes up to "+prose.Count(calls.Calls, "call")+" to a real model"+ui.PriceTag(p.Prices, calls))
	}
	return items
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

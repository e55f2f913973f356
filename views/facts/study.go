package facts

import (
	"strings"

	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
	"memplay/views/ui"
	"memplay/views/watching"
)

// Study is what the Compare and Tune pages share.
type Study struct {
	Chat  *chat.Chat
	Facts []*lab.Fact
	// Suggested is true if the chat tracks no facts of its own.
	Suggested bool
	Prices    cost.Prices
	Bar       ui.Bar
	Watch     watching.Status
}

func (s Study) factsLabel() string {
	if s.Suggested {
		return lab.DescribeDerived(s.Facts)
	}
	return prose.Count(len(s.Facts), "tracked fact")
}

// unsaidWarning warns of facts that no message holds, or is empty.
func (s Study) unsaidWarning() string {
	var labels []string
	for _, f := range s.Facts {
		if f.Said == 0 {
			labels = append(labels, "“"+prose.Excerpt(f.Label(), 40)+"”")
		}
	}
	if labels == nil {
		return ""
	}
	return "No message holds " + prose.Excerpt(strings.Join(labels, " or "), 300) +
		" by the time it counts, so not even full history keeps that. A phrase must be spelt as it was said."
}

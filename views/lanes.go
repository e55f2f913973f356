package views

import (
	"net/url"
	"slices"

	"memplay/memory"
	"memplay/memory/chat"
)

// LaneLetters name the lanes of a comparison. In a query, a.limit is the limit of the first.
var LaneLetters = []string{"a", "b", "c", "d"}

// laneBase is what a lane has unless its URL says otherwise. Only the long texts
// follow the chat, so that a URL stays short and yet outlasts a change of the chat's settings.
func laneBase(c *chat.Chat) memory.Settings {
	base := memory.DefaultSettings()
	base.Instructions, base.SummaryPrompt = c.Settings.Instructions, c.Settings.SummaryPrompt
	return base
}

// ParseLanes reads the lanes that a query names, which may be none. Of two values for one setting, the first counts.
func ParseLanes(query url.Values, c *chat.Chat) (lanes []memory.Settings, err error) {
	for _, letter := range LaneLetters {
		settings, named := laneBase(c), false
		for _, field := range memory.Fields {
			if key := letter + "." + field.Name; query.Has(key) {
				named = true
				if err := field.Set(&settings, query.Get(key)); err != nil {
					return nil, err
				}
			}
		}
		if named {
			lanes = append(lanes, settings)
		}
	}
	return lanes, nil
}

func laneQuery(c *chat.Chat, lanes ...memory.Settings) url.Values {
	query, base := url.Values{}, laneBase(c)
	for i, settings := range lanes {
		for _, field := range memory.Fields {
			if value := field.Get(settings); value != field.Get(base) || field.Name == "strategy" {
				query.Set(LaneLetters[i]+"."+field.Name, value)
			}
		}
	}
	return query
}

// WithDefaultLanes sets a chat's own settings beside full history and a token window, or fills a lone lane up to two.
func WithDefaultLanes(lanes []memory.Settings, c *chat.Chat) []memory.Settings {
	if len(lanes) == 0 {
		for _, strategy := range []string{"buffer", "token", c.Settings.Strategy} {
			if slices.ContainsFunc(lanes, func(s memory.Settings) bool { return s.Strategy == strategy }) {
				strategy = "summary-buffer"
			}
			lanes = append(lanes, withOnlyStrategy(c.Settings, strategy))
		}
		lanes[slices.IndexFunc(lanes, func(s memory.Settings) bool { return s.Strategy == c.Settings.Strategy })] = c.Settings
	}
	if len(lanes) == 1 {
		lanes = append(lanes, anotherLane(lanes))
	}
	return lanes
}

// anotherLane is the last lane with a strategy that none has.
func anotherLane(lanes []memory.Settings) memory.Settings {
	untried := slices.DeleteFunc([]string{"buffer", "summary-buffer", "vector", "token"}, func(name string) bool {
		return slices.ContainsFunc(lanes, func(s memory.Settings) bool { return s.Strategy == name })
	})
	return withOnlyStrategy(lanes[len(lanes)-1], untried[0])
}

// withOnlyStrategy returns s with another strategy and no layers.
func withOnlyStrategy(s memory.Settings, strategy string) memory.Settings {
	s.Strategy = strategy
	return s.WithoutLayers()
}

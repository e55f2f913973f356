package facts

import (
	"cmp"
	"net/url"
	"slices"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
	"memplay/views/ui"
)

// LaneLetters name the lanes of a comparison. In a query, a.limit is the limit of the first.
var LaneLetters = []string{"a", "b", "c", "d"}

// laneBase is what a lane has unless its URL says otherwise. Only the long texts and the choices under Prices
// follow the chat, so that a URL stays short and yet outlasts a change of the chat's settings.
func laneBase(c *chat.Chat) memory.Settings {
	base := policy.Defaults()
	base.Instructions, base.SummaryPrompt = c.Settings.Instructions, policy.WithoutPreset(c.Settings).SummaryPrompt
	base.ToolSchemas, base.PriceAs = c.Settings.ToolSchemas, c.Settings.PriceAs
	base.CacheMarks, base.CacheLife = c.Settings.CacheMarks, c.Settings.CacheLife
	return base
}

// ParseLanes reads the lanes that a query names, which may be none. A setting may have two values:
// the one that a control has just sent, and after it the one that the lane had.
func ParseLanes(query url.Values, c *chat.Chat) (lanes []memory.Settings, err error) {
	for _, letter := range LaneLetters {
		had := func(name string) (string, bool) {
			values := query[letter+"."+name]
			if len(values) == 0 {
				return "", false
			}
			return values[len(values)-1], true
		}
		changed := func(name string) (string, bool) {
			old, _ := had(name)
			now := query.Get(letter + "." + name)
			return now, now != old
		}
		if !slices.ContainsFunc(policy.Fields, func(f *policy.Field) bool { return query.Has(letter + "." + f.Name) }) {
			continue
		}
		settings := laneBase(c)
		if err := cmp.Or(policy.Change(&settings, had), policy.Change(&settings, changed)); err != nil {
			return nil, err
		}
		lanes = append(lanes, settings)
	}
	return lanes, nil
}

// LaneQuery writes lanes as ParseLanes reads them.
func LaneQuery(c *chat.Chat, lanes ...memory.Settings) url.Values {
	query := url.Values{}
	for i, settings := range lanes {
		base := laneBase(c)
		if preset := policy.PresetNamed(settings.Preset); preset != nil {
			base = policy.WithChoice(policy.WithoutPreset(base), preset.Name)
			base.Preset = ""
		} else {
			base = policy.WithChoice(base, settings.Strategy)
		}
		for _, field := range policy.Fields {
			// A number for clearing would turn clearing on, unless the query says whether it is.
			needed := field.Name == "strategy" || field.Name == "clear" && settings.Clearing != base.Clearing
			if value := field.Get(settings); value != field.Get(base) || needed {
				query.Set(LaneLetters[i]+"."+field.Name, value)
			}
		}
	}
	return query
}

// CompareURL leads to the Compare page of a chat, with some lanes.
func CompareURL(c *chat.Chat, lanes ...memory.Settings) string {
	return ui.InCompare.Of(c.Head) + "?" + LaneQuery(c, lanes...).Encode()
}

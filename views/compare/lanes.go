package compare

import (
	"slices"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
)

// WithDefaultLanes sets a chat's own settings beside full history and a token window, or fills a lone lane up to two.
// A recording has what was recorded first, and then its own settings if it has others, or else full history and a token window.
// A person's chats have the three policies for a changed fact.
func WithDefaultLanes(lanes []memory.Settings, c *chat.Chat) []memory.Settings {
	if len(lanes) == 0 && c.Memory.Transcript.HasChats() {
		lanes = lanesOfPerson(c.Settings)
	}
	if len(lanes) == 0 && c.IsRecording() {
		lanes = []memory.Settings{policy.Recorded(c.Settings), withOnlyStrategy(c.Settings, "buffer"), c.Settings}
		if c.Settings.IsRecorded() || c.Settings == lanes[1] {
			lanes[2] = withOnlyStrategy(c.Settings, "token")
			lanes[2].Limit = max(c.Settings.Limit, min(1_000_000, c.Memory.SizeFrom(0)/200*100)) // about half of the conversation
		}
	}
	if len(lanes) == 0 {
		for _, strategy := range []string{"buffer", "token", c.Settings.MenuChoice()} {
			if slices.ContainsFunc(lanes, func(s memory.Settings) bool { return s.MenuChoice() == strategy }) {
				strategy = "summary-buffer"
			}
			lanes = append(lanes, withOnlyStrategy(c.Settings, strategy))
		}
		lanes[slices.IndexFunc(lanes, func(s memory.Settings) bool { return s.MenuChoice() == c.Settings.MenuChoice() })] = c.Settings
	}
	if len(lanes) == 1 {
		lanes = append(lanes, anotherLane(lanes))
	}
	return lanes
}

// anotherLane is the last lane with a strategy that none has.
func anotherLane(lanes []memory.Settings) memory.Settings {
	untried := slices.DeleteFunc([]string{"buffer", "summary-buffer", "vector", "token"}, func(name string) bool {
		return slices.ContainsFunc(lanes, func(s memory.Settings) bool { return s.MenuChoice() == name })
	})
	return withOnlyStrategy(lanes[len(lanes)-1], untried[0])
}

// withOnlyStrategy returns s with another strategy and no layers or clearing.
func withOnlyStrategy(s memory.Settings, strategy string) memory.Settings {
	s = policy.WithChoice(s, strategy)
	s.Clear = memory.ClearOff
	return policy.WithoutLayers(s)
}

// lanesOfPerson keep each chat whole, so that only the policies differ. The chat's own settings come first, unless they are among the three.
func lanesOfPerson(own memory.Settings) (lanes []memory.Settings) {
	for _, name := range []string{policy.KeepBoth, policy.Overwrite, policy.Dated} {
		lane := policy.FullHistory(own)
		_ = policy.SavedPolicy.Set(&lane, name) // that is one of its choices
		lanes = append(lanes, lane)
	}
	if !slices.Contains(lanes, own) {
		lanes = slices.Insert(lanes, 0, own)
	}
	return lanes
}

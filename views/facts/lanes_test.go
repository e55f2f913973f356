package facts

import (
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func TestALaneComesBackFromItsAddressAndTakesAChoiceOfTheMenu(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		c, lane := &chat.Chat{Settings: memtest.AnyToolSettings.Draw(t, "chat")}, memtest.AnyToolSettings.Draw(t, "lane")
		query := LaneQuery(c, lane)
		if got, err := ParseLanes(query, c); err != nil || got[0] != lane {
			t.Fatalf("%s gives %+v, %v", query.Encode(), got, err)
		}
		choice := rapid.SampledFrom(policy.Presets).Draw(t, "choice").Name
		query["a.strategy"] = append([]string{choice}, query["a.strategy"]...)
		if got, err := ParseLanes(query, c); err != nil || got[0] != policy.WithChoice(lane, choice) {
			t.Fatalf("%s gives %+v, %v", query.Encode(), got, err)
		}
	})
}

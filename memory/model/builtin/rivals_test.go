package builtin_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// rivals is a chat in which two facts compete to answer a question, with a phrase of the right one and of the wrong one.
type rivals struct {
	Say                []string
	Ask, Expect, Wrong string
}

func (r rivals) reply(t *testing.T) string {
	m, roles := policy.New(withStrategy("buffer")), memtest.Offline().Roles(model.MayCall)
	for _, text := range append(r.Say, r.Ask) {
		turn, err := m.Ask(t.Context(), roles, text, func(memory.Partial) {})
		if err != nil {
			t.Fatal(err)
		}
		m = turn.After
	}
	return m.Transcript[len(m.Transcript)-1].Content
}

// TestRivals holds the model to the figures in docs/models.md. With -v it prints them.
func TestRivals(t *testing.T) {
	for name, file := range map[string]string{"tuning": "rivals-tuning.json", "measuring": "rivals.json"} {
		t.Run(name, func(t *testing.T) {
			var cases []rivals
			data, err := os.ReadFile("testdata/" + file)
			if err != nil || json.Unmarshal(data, &cases) != nil {
				t.Fatal("the cases cannot be read: ", err)
			}
			var c tally
			for _, each := range cases {
				c.add(t, pair{Say: strings.Join(each.Say, " / "), Ask: each.Ask, Expect: each.Expect}, each.reply(t), "")
			}
			t.Log(c)
			if c.percent(c.wrongAndSure) >= 5 {
				t.Errorf("want under 5%% wrong and sure: %s", c)
			}
		})
	}
}

func TestWhereFactsCompeteItIsRightOrNotSure(t *testing.T) {
	for _, c := range []rivals{
		{
			Say: []string{"i live in leeds", "my cat is ill", "i work as a nurse", "actually its york not leeds"},
			Ask: "where do i live", Expect: "york", Wrong: `live in leeds" (from`,
		},
		{
			Say: []string{"Tom is a baker.", "Tom lives in Hull.", "Sarah is a vet.", "Sarah lives in Bath.", "What does Tom do?"},
			Ask: "Where does he live?", Expect: "Hull", Wrong: "Bath",
		},
		{
			Say: []string{"i live in leeds", "my cat is ill", "actually its york not leeds", "i cant wait for friday"},
			Ask: "where do i live", Expect: "york", Wrong: "friday",
		},
		{Say: []string{"my car is red", "i like tea", "i had it painted blue"}, Ask: "what colour is my car", Expect: "blue", Wrong: "red"},
		{Say: []string{"My cat is Miso and my dog is Rex"}, Ask: "What is my dog called?", Expect: "Rex", Wrong: "dog is called Miso"},
	} {
		got := prose.Fold(c.reply(t))
		if !strings.Contains(got, prose.Fold(c.Expect)) || !strings.Contains(got, guess) && strings.Contains(got, prose.Fold(c.Wrong)) {
			t.Errorf("%q: got %s", c.Ask, got)
		}
	}
}

func TestAnAsideIsNoRival(t *testing.T) {
	for _, aside := range []string{"Sorry, I was making tea.", "I can't wait for Friday."} {
		if got := (rivals{Say: []string{"My name is Ana.", aside}, Ask: "What is my name?"}).reply(t); strings.Contains(got, guess) {
			t.Errorf("after %q: %s", aside, got)
		}
	}
}

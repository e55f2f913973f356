package lab

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
)

func TestSuggestions(t *testing.T) {
	var got []string
	for _, p := range Suggest(memtest.Transcript(
		"Hi, I'm Ravi.", "Hello!",
		"My budget is 900 euros.", "Noted.",
		"That makes sense. Is 7 a prime?", "Yes.",
		"I'm allergic to nuts.", "Noted.",
		"Actually, my budget is now 1,200 euros.", "Fine.",
		"We fly on 3 June to San Remo.", "## Visit Big Ben\nTry this:\n```\nwait 30 seconds\n```")) {
		got = append(got, p.Question+" "+p.Expected())
	}
	want := []string{
		"What is my name? Ravi",
		"I'm allergic to ___? nuts",
		"Actually, my budget is now ___? 1,200 euros",
		"We fly on ___ to San Remo? 3 June",
		"We fly on 3 June to ___? San Remo",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Suggest(memtest.Transcript("我叫小明，住在北京", "你好")); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestAPersonsChangedFactIsSuggestedWithItsOldValueForbidden(t *testing.T) {
	for said, want := range map[string]string{
		"I live in Ely. | I moved to Hull. | I moved to York, in Yorkshire.":    "York not Hull, Yorkshire",
		"My rent is 950. | My rent went up to 1050. | My rent went up to 1200.": "1200 not 1050",
		"I live in New York. | I moved to San Diego.":                           "San Diego not New York",
		"I live in Gießen. | I moved to York.":                                  "York not Gießen",
		"My exam is in June. | My exam moved to May 20th.":                      "May 20th not June",
		"My sister lives in Leeds. | I live in Leeds. | I moved to York.":       "",
		"I live in Leeds. | I moved to York. | I no longer live in York.":       "",
		"My exam is on 14 June. | Actually my exam is on June 14th.":            "14th",
	} {
		var texts, got []string
		for text := range strings.SplitSeq(said, " | ") {
			texts = append(texts, text, "OK")
		}
		for _, p := range Suggest(memtest.Transcript(texts...).WithAfterwards(conversation.Afterwards{NextChat: &conversation.NextChat{}})) {
			got = append(got, strings.Join(slices.Concat(p.Expect, p.Forbid), " not "))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q", said, got)
		}
	}
}

func TestFullHistoryKeepsEverySuggestion(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		transcript := memtest.Transcript(rapid.SliceOfN(memtest.AnyText, 2, 30).Draw(t, "texts")...)
		probes := Suggest(transcript)
		_, r := replay(t, transcript, memtest.Settings("strategy", "buffer"), probes...)
		for i, p := range probes {
			if err := p.Check(); err != nil || !r.Probes[i].Kept {
				t.Fatalf("%+v: %v, %+v", p, err, r.Probes[i])
			}
		}
	})
}

func TestASelectionBecomesAPhraseOfItsMessage(t *testing.T) {
	m := conversation.NewMessage(conversation.Assistant, "Hello. The **river** cruise\nleaves Porto. It costs 1,200.50 euros. 我住在北京。")
	for selection, want := range map[string]string{
		"river cruise": "cruise", "leaves Port": "leaves Porto", "200": "1,200.50", " euros.\n": "euros.", "北京": "北京",
	} {
		p, err := Selected(m, selection)
		if err != nil || p.Expect[0] != want || Track(memtest.Transcript("", m.Content), []formats.Probe{p})[0].Said != 1 {
			t.Errorf("%q: got %+v, %v", selection, p, err)
		}
	}
	if p, _ := Selected(m, "1,200.50 euros"); p.Question != "It costs ___?" {
		t.Errorf("got %+v", p)
	}
}

func TestANameInsideAnotherWordHidesNoSuggestion(t *testing.T) {
	transcript := memtest.Transcript("My name is Tom.", "Noted.", "My brother Tomasz does the accounts.", "Noted.")
	var expected []string
	for _, probe := range Suggest(transcript) {
		expected = append(expected, probe.Expect...)
	}
	if !slices.Contains(expected, "Tom") || !slices.Contains(expected, "Tomasz") {
		t.Errorf("got %q", expected)
	}
}

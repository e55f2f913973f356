package builtin_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model/builtin"
	"memplay/memory/policy"
)

func summarize(limit int, texts ...string) memory.Memory {
	s := withStrategy("summary")
	s.SummaryLimit = limit
	return policy.New(s).Rebuild(context.Background(), memory.Roles{Writer: builtin.Model{}}, memtest.Transcript(texts...), nil)
}

func TestSummaries(t *testing.T) {
	for name, tc := range map[string]struct {
		limit int
		texts []string
		want  string
	}{
		"keeps who said what, and drops filler": {256,
			[]string{
				"Hi there! I'm Ines.", "Hello! How can I help you today?",
				"When is the ferry?", "Good question. The ferry leaves at 7:45.",
			},
			"User: I'm Ines.\nAI: The ferry leaves at 7:45."},
		"facts outrank small talk when room is short": {22,
			[]string{
				"The weather has been rather dull lately.", "Indeed.",
				"I'm allergic to nuts.", "Noted.",
				"Thanks, Robin, that is kind!", "Sure.",
				"The deadline is 3 March.", "OK.",
				"The view from here is pleasant.", "Nice.",
			},
			"User: I'm allergic to nuts.\nUser: The deadline is 3 March."},
		"a changed fact replaces the old one": {256,
			[]string{"My budget is 900 euros.", "OK.", "My budget is now 1,200 euros.", "OK."},
			"User: My budget is now 1,200 euros."},
		"a change does not replace somebody else's fact": {256,
			[]string{"I live in Leeds.", "OK.", "My sister lives in Rome now.", "OK.", "Tom now lives in Oslo.", "OK."},
			"User: I live in Leeds.\nUser: My sister lives in Rome now.\nUser: Tom now lives in Oslo."},
		"a change in other words": {256,
			[]string{
				"The launch is on 12 June.", "OK.", "We use MySQL for orders.", "OK.",
				"The launch slipped to 3 July.", "OK.", "We switched orders to Postgres.", "OK.",
			},
			"User: The launch slipped to 3 July.\nUser: We switched orders to Postgres."},
		"a repeated fact stands once": {256, []string{"I like jazz.", "OK.", "I like jazz.", "OK."}, "User: I like jazz."},
		"a pronoun stays with its subject": {
			256, []string{"I have a cat.", "OK.", "Her name is Miso.", "OK."}, "User: I have a cat. Her name is Miso.",
		},
		"small talk alone is still not empty": {256, []string{"hi", "hello"}, "User: hi"},
		"the language is kept": {
			256, []string{"我叫小明，住在北京", "好的。"}, "User: 我叫小明，住在北京",
		},
		"no capitals or stops": {256, []string{"my pin is 4471", "ok"}, "User: my pin is 4471"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := summarize(tc.limit, tc.texts...).Summary.Text; got != tc.want {
				t.Errorf("got\n%s\nwant\n%s", got, tc.want)
			}
		})
	}
}

func TestSummaryIsNeverEmptyNorOverItsCap(t *testing.T) {
	text := rapid.OneOf(
		rapid.String(),
		rapid.StringMatching(`([A-Z][a-z]{1,8}( [a-z0-9]{1,9}){0,12}[.?!] ){0,6}`),
		rapid.SampledFrom([]string{"", "🎉🎉", strings.Repeat("北京很大", 200), strings.Repeat("a", 900), "User: AI: \nAI:"}),
	)
	memtest.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(4, 80).Draw(t, "cap")
		texts := rapid.SliceOfN(text, 2, 12).Draw(t, "messages")
		m := summarize(limit, texts...)
		if m.Summary.Text == "" || m.SummaryTokens() > limit || m.Summary.Dropped != "" || m.PendingCount() > 0 {
			t.Fatalf("cap %d: %d tokens in %+v", limit, m.SummaryTokens(), m.State)
		}
	})
}

func TestNotesNameOnlyWhatLooksLikeAName(t *testing.T) {
	var many strings.Builder
	for i := range 500 {
		fmt.Fprintf(&many, "I met Guest%c%c. ", 'a'+i/26, 'a'+i%26)
	}
	noteCounts := map[string]int{
		"Looks good. Maybe on Monday. Note: Keep going.": 0,
		"Carlos quit. We saw New York.":                  3,
		many.String():                                    40,
	}
	for text, want := range noteCounts {
		if got := policy.Entities(memtest.Replay(withStrategy("entity"), text, "OK.")); len(got) != want {
			t.Errorf("%.40q gave %d entities, want %d", text, len(got), want)
		}
	}
}

func TestAValueQuotedFromAToolKeepsItsSpeaker(t *testing.T) {
	m := summarize(200, "What is the serial number?", "A tool returned: “The serial number is KX48213.” (from the recent window)")
	if !strings.Contains(m.Summary.Text, "Tool: The serial number is KX48213.") {
		t.Errorf("got %q", m.Summary.Text)
	}
}

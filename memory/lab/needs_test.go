package lab

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// toolTurn is a user's message, one call with its result, and a reply.
func toolTurn(t conversation.Transcript, input, arguments, result, reply string) conversation.Transcript {
	call := conversation.ToolCall{ID: fmt.Sprint("c", len(t)), Name: "look", Arguments: arguments}
	return t.Append(conversation.NewMessage(conversation.User, input), conversation.NewCallMessage("", call),
		conversation.NewResultMessage(call.ID, call.Name, result), conversation.NewMessage(conversation.Assistant, reply))
}

func needsIn(t conversation.Transcript, s memory.Settings) (found []string) {
	for _, need := range Needs(t, s) {
		found = append(found, fmt.Sprint(need.At, " ", need.Expected()))
	}
	return found
}

func TestACallNeedsWhatOnlyAnEarlierMessageCouldHaveSupplied(t *testing.T) {
	const result = `{"ref": "QX7712", "name": "Jos\u00e9", "made": "2027-03-04T09:30:00", "log": "a\nLOT-88213",
		"n": 5550123, "cabin": "economy"}`
	for arguments, want := range map[string][]string{
		`{"a": {"list": [{"ref": "QX7712"}, {"ref": "QX7712"}]}}`:          {"5 QX7712"},
		`{"name": "José", "day": "2027-03-04", "lot": "LOT-88213"}`:        {"5 José", "5 2027-03-04", "5 LOT-88213"},
		`{"number": 5550123, "count": 2, "cabin": "economy", "in": "EUR"}`: {"5 5550123"},
		`{"note": "Please look at QX7712 for them.", "user": "ANA_771"}`:   {"5 QX7712", "5 ANA_771"},
		`{"order": 4471, "user": "bob_smith"}`:                             {"5 4471", "5 bob_smith"},
		`find QX7712 (not JSON`:                                            {"5 QX7712"},
		`{"invented": "ZZ9999", "part": "X7712", "later": "LATER1"}`:       nil,
		`{"in the instructions": "SHOP-001", "in a schema": "EXPRESS"}`:    nil,
		`{"from this turn": "NOW123", "only the assistant's": "OWN-5566"}`: {"5 NOW123"},
	} {
		transcript := toolTurn(nil, "i'm ana_771 of SHOP-001, EXPRESS, in EUR", "{}", result, "Call it OWN-5566.")
		transcript = toolTurn(transcript, "And NOW123, or 4471 for bob_smith?", arguments, "LATER1", "Done.")
		s := memtest.Settings("instructions", "You work at SHOP-001.", "tool_schemas", `[{"enum": ["EXPRESS"]}]`)
		if got := needsIn(transcript, s); !slices.Equal(got, want) {
			t.Errorf("%s needs %q, want %q", arguments, got, want)
		}
	}
}

func TestAReplyNeedsWhatItRepeatsFromAnEarlierTurn(t *testing.T) {
	transcript := memtest.Transcript(
		"i'm nadia, the bank lent me 48,000 euros and we open on 9 March", "Good luck, Nadia. A loan of 48,000 is usual in Lisbon.",
		"I like Lisbon and San Francisco. Total price is no object.", "Noted.",
		"What did I tell you?",
		"You are **Nadia**, with 48,000 euros. You open on 9 March, in Lisbon. The Total Price: unknown. From: San Francisco",
	)
	if got, want := needsIn(transcript, memory.Settings{}), []string{"5 48,000", "5 Nadia", "5 9 March"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFullHistoryKeepsEveryNeed(t *testing.T) {
	values := rapid.SampledFrom([]string{"AB-1234", "Zoë", "**Bold9x**", "a_b__c12", "1,200.50", "x@y.example", `q"uo\te1`, "東京都庁",
		"Line\n12345"})
	needs := 0
	rapid.Check(t, func(t *rapid.T) {
		var transcript conversation.Transcript
		for range rapid.IntRange(1, 5).Draw(t, "turns") {
			said := func() string { return "so " + values.Draw(t, "value") + " it is" }
			transcript = toolTurn(transcript, said(), fmt.Sprintf(`{"v": %q}`, values.Draw(t, "argument")), fmt.Sprintf("[%+q]", said()), said())
		}
		s := policy.FullHistory(memtest.AnyToolSettings.Draw(t, "settings"))
		outcome, err := NewReplayer(transcript, Needs(transcript, s), memtest.Offline()).Try(t.Context(), s)
		result, probes := outcome.Result, outcome.Probes
		if needs += result.Probes; err != nil || result.Kept != result.Probes {
			t.Fatalf("%v: %+v", err, probes)
		}
	})
	if needs == 0 {
		t.Error("no conversation had a need")
	}
}

func booking() conversation.Transcript {
	t := toolTurn(nil, "Find my booking. We meet at the old mill.", "{}", `{"rows": "`+strings.Repeat("x ", 150)+`", "ref": "QX7712"}`,
		"Found.")
	t = toolTurn(t, "Actually we meet at the station.", "{}", "rain", "Take a coat.")
	return toolTurn(t, "Cancel it.", `{"ref": "QX7712"}`, "cancelled", "Done.")
}

func TestAProbeIsJudgedAtItsRequestAndALossHasItsCause(t *testing.T) {
	const cancelling = 9
	ref := formats.Probe{At: cancelling, Expect: []string{"QX7712"}}
	for _, tc := range []struct {
		probe    formats.Probe
		settings []string
		want     Cause
	}{
		{ref, []string{"strategy", "window", "k", "2"}, ""},
		{ref, []string{"strategy", "window", "k", "1"}, Dropped},
		{ref, []string{"strategy", "buffer", "clear", "placeholder", "clear_keep", "1"}, Cleared},
		{ref, []string{"strategy", "buffer", "clear", "preview", "clear_keep", "1"}, Cleared},
		{ref, []string{"strategy", "summary", "summary_limit", "4"}, SummarisedAway},
		{ref, []string{"strategy", "vector", "limit", "50"}, NotRecalled},
		{formats.Probe{At: cancelling, Expect: []string{"cancel it"}}, []string{"strategy", "none"}, ""},
		{formats.Probe{At: cancelling, Expect: []string{"cancelled"}}, []string{"strategy", "buffer"}, NeverSaid},
		{formats.Probe{At: cancelling, Expect: []string{"helpful assistant"}}, []string{"strategy", "buffer"}, NeverSaid},
		{formats.Probe{At: cancelling, Expect: []string{"station"}, Forbid: []string{"mill"}}, []string{"strategy", "buffer"}, Forbidden},
		{formats.Probe{At: cancelling, Expect: []string{"station"}, Forbid: []string{"mill"}}, []string{"strategy", "window", "k", "1"}, ""},
		{formats.Probe{Question: "Not the mill?", Forbid: []string{"mill"}}, []string{"strategy", "window", "k", "2"}, ""},
		{formats.Probe{Question: "Where?", Forbid: []string{"mill"}}, []string{"strategy", "buffer"}, Forbidden},
	} {
		// The other probes are judged before and after it, so that a result in the wrong place shows.
		probes := []formats.Probe{{Question: "What?", Expect: []string{"zebra"}}, tc.probe, {At: 1, Expect: []string{"booking"}}}
		replayer := NewReplayer(booking(), probes, memtest.Offline())
		replay, err := replayer.Replay(t.Context(), memtest.Settings(tc.settings...), model.MayCall, nil)
		got := replay.Probes
		if err != nil {
			t.Fatalf("%+v under %q: got %+v, %v", tc.probe, tc.settings, got, err)
		}
		verify.Equal(t, got[1].Cause, tc.want)
		verify.Equal(t, got[1].Kept, tc.want == "")
		if got[0].Kept || !got[2].Kept {
			t.Fatalf("%+v under %q: got %+v, %v", tc.probe, tc.settings, got, err)
		}
		for _, columns := range []int{1, 20} {
			if row := replay.Timeline().Map(t.Context(), replayer.Facts, columns).Rows[1]; row.Counted.Kept() != (tc.want == "") {
				t.Errorf("%+v under %q: a map of %d columns has %+v", tc.probe, tc.settings, columns, row)
			}
		}
	}
}

func TestKeysAndLabelsAreNotSuggestedAsFacts(t *testing.T) {
	transcript := toolTurn(nil, "My user ID is mia_li_3668.", "{}", `{"ID": 7, "address1": "975 Sunset Drive", "address2": "Suite 217"}`,
		"Please tell me your reservation ID. Your Flight Number: HAT078 leaves on 14 May.")
	suggested := Suggest(transcript)
	for _, probe := range suggested {
		if phrase := probe.Expect[0]; strings.Contains(phrase, "ID") || strings.Contains(phrase, "address") || strings.Contains(phrase,
			"Flight") {
			t.Errorf("%q is suggested", phrase)
		}
	}
	if len(suggested) == 0 {
		t.Error("nothing is suggested")
	}
}

func TestACodingAgentNeedsWhatItQuotesAndNames(t *testing.T) {
	const file = "  1→func parseOrder(text string) error {\n  2→\tif text == \"\" {\n  3→\t\treturn errEmptyOrder\n  4→\t}\nshop/orders.go"
	const lines = `5 func parseOrder(text string) error {, if text == "" {, return errEmptyOrder`
	for arguments, want := range map[string][]string{
		`{"old_string": "\t\treturn errEmptyOrder\n\t}", "new_string": "\t\treturn nil\n\t}"}`:                                   {"5 return errEmptyOrder"},
		`{"patch": "@@\n func parseOrder(text string) error {\n \tif text == \"\" {\n-\t\treturn errEmptyOrder\n+\t\tpanic(1)"}`: {lines},
		`{"content": "package other\nif text == \"\" {\nsomething new\nand more of it"}`:                                         nil,
		`{"command": "grep -n parseOrder shop/orders.go notes.txt"}`:                                                             {"5 shop/orders.go", "5 parseOrder"},
		`{"file_path": "/home/me/shop/orders.go"}`:                                                                               {"5 orders.go"},
	} {
		transcript := toolTurn(toolTurn(nil, "Look.", "{}", file, "Seen."), "Go on.", arguments, "ok", "Done.")
		if got := needsIn(transcript, policy.Defaults()); !slices.Equal(got, want) {
			t.Errorf("%s needs %q, want %q", arguments, got, want)
		}
	}
}

func TestALostNeedOfAnAgentHasItsCauseAndItsPrice(t *testing.T) {
	log := memtest.AgentLog(1, 3)
	replayer := NewReplayer(log, Needs(log, policy.Defaults()), memtest.Offline())
	for settings, want := range map[string]Losses{
		"strategy buffer":                {},
		"strategy buffer results table":  {},
		"strategy buffer result_cap 600": lossesOf(Shortened, 2), // a third edit quotes what an earlier call holds too
	} {
		end, err := replayer.Try(t.Context(), memtest.Settings(strings.Fields(settings)...))
		if err != nil {
			t.Fatal(err)
		}
		verify.Equal(t, end.Result.Lost, want)
		verify.Equal(t, cost.Prices{}.Cost(end.Result.Refetch) > 0, want != Losses{})
	}
	end, _ := replayer.Try(t.Context(), memtest.Settings("strategy", "trim", "limit", "1500"))
	if !slices.ContainsFunc(end.Probes, func(p ProbeResult) bool { return p.Question == TaskLabel && p.Cause == Dropped }) {
		t.Error("the task was dropped, and that is no loss")
	}
}

func lossesOf(cause Cause, n int) (l Losses) {
	for range n {
		l.Count(cause)
	}
	return l
}

package whynot_test

import (
	"context"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/lab/whynot"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

func play(t rapid.TB, s memory.Settings, inputs ...string) (history []*memory.Turn) {
	t.Helper()
	m, roles := policy.New(s), memtest.Offline().Roles(model.MayCall)
	for _, input := range inputs {
		turn, err := m.Ask(context.Background(), roles, input, func(memory.Partial) {})
		if err != nil {
			t.Fatal(err)
		}
		turn = turn.UpdateMemory(context.Background(), roles)
		m, history = turn.After, append(history, &turn)
	}
	return history
}

func TestEachFateIsNamedWithItsTurn(t *testing.T) {
	inputs := []string{
		"my locker code is 7731",
		"Ana Lopez flies to Oslo on 3 March.",
		"Tom Berg owes Ana 40 euros since Monday.",
		"whats my locker code",
	}
	for _, tc := range []struct {
		name     string
		settings memory.Settings
		fate     whynot.Fate
		lostAt   int
	}{
		{name: "in the window", settings: memtest.Settings("strategy", "buffer"), fate: whynot.Sent},
		{name: "quoted by the summary", settings: memtest.Settings("strategy", "summary"), fate: whynot.Sent},
		{name: "recalled", settings: memtest.Settings("strategy", "vector"), fate: whynot.Sent},
		{name: "no memory", settings: memtest.Settings("strategy", "none"), fate: whynot.Dropped, lostAt: 1},
		{name: "out of the window", settings: memtest.Settings("strategy", "window", "k", "2"), fate: whynot.Dropped, lostAt: 3},
		{name: "reset", settings: memtest.Settings("strategy", "buffer", "reset_every", "2"), fate: whynot.Dropped, lostAt: 2},
		{
			name: "pushed out of the summary", settings: memtest.Settings("strategy", "summary", "summary_limit", "18"),
			fate: whynot.SummarisedAway, lostAt: 2,
		},
		{name: "over the budget", settings: memtest.Settings("strategy", "vector", "limit", "3"), fate: whynot.NotRecalled, lostAt: 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			report := whynot.Explain(play(t, tc.settings, inputs...), len(inputs))
			got := report.Passages[0]
			verify.Equal(t, got.Sentence, inputs[0])
			verify.Equal(t, got.SaidAt, 1)
			verify.Equal(t, got.Fate, tc.fate)
			verify.Equal(t, got.Loss.Turn, tc.lostAt)
			verify.Equal(t, got.InReply, tc.fate.Kept())
			if probe := report.Probe(got); probe.Question != "whats my locker code" || probe.Expected() != "7731" {
				t.Errorf("it would track %+v", probe)
			}
		})
	}
}

func TestAFactThatCameLaterIsNotBlamedOnMemory(t *testing.T) {
	history := play(t, policy.Defaults(), "where do i live", "i live in leeds")
	if got := whynot.Explain(history, 1).Passages; len(got) != 1 || got[0].Fate != whynot.SaidLater {
		t.Errorf("got %+v", got)
	}
}

func TestLikeWordsElsewhereInThePromptDoNotCountAsSent(t *testing.T) {
	for want, history := range map[whynot.Fate][]*memory.Turn{
		whynot.Dropped: play(t, memtest.Settings("strategy", "none"), "i live in leeds", "do i live in leeds?"),
		whynot.SummarisedAway: play(t, memtest.Settings("strategy", "summary", "summary_limit", "18"),
			"I was born in Paris.", "Ana Lopez flies to Paris on 3 March.", "where was i born"),
	} {
		if got := whynot.Explain(history, len(history)).Passages[0]; got.SaidAt != 1 || got.Fate != want {
			t.Errorf("got %+v, want fate %d", got, want)
		}
	}
}

func TestAPassageIsCalledSentOnlyIfThePromptHasIt(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		history := play(t, memtest.AnySettings.Draw(t, "settings"), rapid.SliceOfN(memtest.AnyText, 1, 8).Draw(t, "inputs")...)
		for i, turn := range history {
			latestLoss := i
			if turn.Before.ActsBeforeRequests() {
				latestLoss++
			}
			prompt := prose.Fold(turn.Prompt().Text())
			for _, p := range whynot.Explain(history, i+1).Passages {
				if p.Fate.Kept() && p.Answer != "" && !prose.ContainsPhrase(prompt, prose.Fold(p.Answer)) {
					t.Fatalf("turn %d lacks %+v", i+1, p)
				}
				if lost := !p.Fate.Kept() && p.Fate != whynot.SaidLater; lost && (p.Loss.Turn < p.SaidAt || p.Loss.Turn > latestLoss) {
					t.Fatalf("turn %d: %+v", i+1, p)
				}
			}
		}
	})
}

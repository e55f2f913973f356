package cost_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/memtest"
)

// wantCost takes the tolerance as a share.
func wantCost(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance*want {
		t.Errorf("%s: got $%.6f, want $%.6f within %g%%", what, got, want, 100*tolerance)
	}
}

func recordingOf(t *testing.T, file string) cost.Recording {
	t.Helper()
	s, err := formats.Read(strings.NewReader(file), 0, formats.UsualLimits)
	if err != nil {
		t.Fatal(err)
	}
	return s.Recorded(memory.Settings{})
}

func settingsFor(r cost.Recording, more ...string) memory.Settings {
	return memtest.Settings(append([]string{"strategy", memory.AsRecorded, "instructions", r.Instructions}, more...)...)
}

func TestEveryPolicyInheritsWhatTheUsageShows(t *testing.T) {
	run := memtest.AgentRun{Calls: 8, Pauses: map[int]time.Duration{3: 10 * time.Minute}, MissesAt: 6}
	r := recordingOf(t, run.ClaudeCodeLog())
	for _, strategy := range []string{memory.AsRecorded, "buffer"} {
		replayed, requests := replay(t, r, settingsFor(r, "strategy", strategy))
		if got := missesOf(requests); got != "first,,expired,,,unexplained,," {
			t.Errorf("%s misses with %s", strategy, got)
		}
		for i, request := range requests {
			usage := r.Transcript[request.Answer].Usage
			if got := request.Tokens; math.Abs(float64(got.Input()-usage.InputTokens)) > 20 || got[cost.Output] != memtest.AgentOutput {
				t.Errorf("%s: request %d has %v, and the usage is %+v", strategy, i+1, got, usage)
			}
		}
		wantCost(t, strategy, listed.Cost(replayed.Result.Bill), listed.Accuracy(replayed.Audit).Real, 0.005)
	}

	// A policy that sends nothing but the task still pays for the prefix, and for its share of the tokens at the provider's scale.
	replayed, requests := replay(t, r, settingsFor(r, "strategy", "buffer", "clear", "placeholder", "clear_keep", "0"))
	last := replayed.Turns[0].LastRequest().Parts.Total()
	if got, want := requests[7].Tokens.Input(), memtest.AgentPrefix+last*5/4; math.Abs(float64(got-want)) > 40 {
		t.Errorf("with every result cleared, the last request has %d tokens, want %d", got, want)
	}
}

func TestTheRecordingDecidesWhetherAndHowLongPromptsAreCached(t *testing.T) {
	pause := map[int]time.Duration{3: 10 * time.Minute}
	for name, tc := range map[string]struct {
		run      memtest.AgentRun
		settings []string
		want     string
		kind     cost.Kind
	}{
		"an hour":          {run: memtest.AgentRun{CachesForAnHour: true}, want: "first,,,", kind: cost.WrittenLong},
		"an hour, or not":  {run: memtest.AgentRun{CachesForAnHour: true}, settings: []string{"cache_life", "5m"}, want: "first,,expired,", kind: cost.Written},
		"five minutes":     {want: "first,,expired,", kind: cost.Written},
		"longer by a flag": {settings: []string{"cache_life", "1h"}, want: "first,,,", kind: cost.WrittenLong},
		"off by a flag":    {settings: []string{"cache_marks", "false"}, want: ",,,", kind: cost.Fresh},
		"no cache":         {run: memtest.AgentRun{HasNoCache: true}, want: ",,,", kind: cost.Fresh},
		"on by a flag":     {run: memtest.AgentRun{HasNoCache: true}, settings: []string{"cache_marks", "true"}, want: "first,,expired,", kind: cost.Written},
	} {
		tc.run.Calls, tc.run.Pauses = 4, pause
		r := recordingOf(t, tc.run.ClaudeCodeLog())
		replayed, requests := replay(t, r, settingsFor(r, tc.settings...))
		if got := missesOf(requests); got != tc.want || requests[0].Tokens[tc.kind] < memtest.AgentPrefix || replayed.Result.AssumesMarks {
			t.Errorf("%s: the misses are %s, and the first request has %v", name, got, requests[0].Tokens)
		}
		if accuracy := listed.Accuracy(replayed.Audit); accuracy.Error > 0.005 {
			t.Errorf("%s: a flag must not change our error, which is %g", name, accuracy.Error)
		}
	}
}

func TestClearingOnEveryCallCostsMoreOnClaude(t *testing.T) {
	r := recordingOf(t, memtest.AgentRun{Calls: 60}.ClaudeCodeLog())
	recorded, _ := replay(t, r, settingsFor(r))
	cleared, requests := replay(t, r, settingsFor(r, "strategy", "buffer", "clear", "placeholder", "clear_keep", "10"))
	if last := requests[59]; last.Miss != cost.Changed || last.Tokens[cost.Read] > memtest.AgentPrefix+20 {
		t.Errorf("the last request has %v, with the miss %q", last.Tokens, last.Miss)
	}
	before, after := recorded.Result.Bill, cleared.Result.Bill
	if after.Tokens().Total() >= before.Tokens().Total() || listed.Cost(after) < 1.5*listed.Cost(before) {
		t.Errorf("%v for $%g became %v for $%g", before.Tokens(), listed.Cost(before), after.Tokens(), listed.Cost(after))
	}
}

func TestACompactionIsSentAsRecordedAndItsCallReadsTheCache(t *testing.T) {
	r := recordingOf(t, memtest.AgentRun{Calls: 12, CompactsAt: 9}.ClaudeCodeLog())
	replayed, requests := replay(t, r, settingsFor(r))
	turn := replayed.Turns[0]
	if got := turn.RequestPrompt(turn.Request(9)).Text(); got != "Human: "+memtest.AgentSummary {
		t.Errorf("after the compaction, the prompt is %.200q", got)
	}
	summary := replayed.Result.Bill.Where(func(item cost.Item) bool { return item.Purpose == memory.ForSummary }).Tokens()
	if before := requests[7].Tokens.Input(); summary[cost.Read] < before-5 || summary.Input() <= before {
		t.Errorf("the summary's call has %v, after a request of %d", summary, before)
	}
	accuracy := listed.Accuracy(replayed.Audit)
	if said := strings.Join(accuracy.Sentences(), " "); accuracy.Error > 0.005 || !strings.Contains(said, "leaves out 1 call") {
		t.Errorf("got %s", said)
	}
}

func TestARecordingThatWasTrimmedUnseenShowsALargeError(t *testing.T) {
	r := recordingOf(t, memtest.AgentRun{Calls: 40, HasNoCache: true}.ClaudeCodeLog())
	for _, m := range r.Transcript {
		m.Usage.InputTokens = min(m.Usage.InputTokens, memtest.AgentPrefix+1000)
	}
	replayed, _ := replay(t, r, settingsFor(r))
	if said := strings.Join(listed.Accuracy(replayed.Audit).Sentences(), " "); !strings.Contains(said, "not what was really sent") {
		t.Errorf("got %s", said)
	}
}

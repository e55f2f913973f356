package policy_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// agentPrompts replays a made-up agent's log under full history with some changes.
func agentPrompts(t *testing.T, changes string) (prompts []memory.Prompt) {
	log, m := memtest.AgentLog(2, 5), policy.New(memtest.Settings(strings.Fields("strategy buffer "+changes)...))
	for range log.Turns() {
		m = m.Record(t.Context(), memtest.Offline().Roles(model.MayCall), log, func(p memory.Prompt) { prompts = append(prompts, p) }).After
	}
	return prompts
}

// breaks lists the prompts that do not start with all of the one before.
func breaks(prompts []memory.Prompt) (indexes []int) {
	for i := 1; i < len(prompts); i++ {
		if !strings.HasPrefix(prompts[i].Text(), prompts[i-1].Text()) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func TestShrinkingOnEntryNeverBreaksTheCache(t *testing.T) {
	whole := agentPrompts(t, "")
	for _, changes := range []string{"results compact", "results table", "result_cap 100"} {
		prompts := agentPrompts(t, changes)
		verify.Equal(t, breaks(prompts), nil)
		if last := len(prompts) - 1; prompts[last].Parts.Total() >= whole[last].Parts.Total() {
			t.Errorf("%s saves nothing", changes)
		}
	}
}

func TestACappedResultKeepsItsEndsWithinTheCap(t *testing.T) {
	prompts := agentPrompts(t, "result_cap 100 clear_spare LIST")
	p := prompts[len(prompts)-1]
	for i, original := range p.Memory.Transcript {
		sent, enc := p.AsSent(i), p.Memory.Settings.Encoding
		if original.Role != conversation.Tool || original.ToolName == "list" || original.Tokens(enc) <= 100 {
			verify.Equal(t, sent.Content, original.Content)
			continue
		}
		ends := regexp.MustCompile(`\n\[\.\.\. \d+ tokens left out \.\.\.\]\n`).Split(sent.Content, -1)
		if !strings.HasPrefix(original.Content, ends[0]) || !strings.HasSuffix(original.Content, ends[1]) {
			t.Errorf("message %d is sent as %q", i, sent.Content)
		}
		if size := sent.Tokens(enc); size > 100 || size < 85 {
			t.Errorf("message %d has %d tokens", i, size)
		}
	}
}

func TestABatchIsClearedAtOnceAndStaysCleared(t *testing.T) {
	prompts, whole := agentPrompts(t, "clear_batch 5000"), agentPrompts(t, "")
	saved := func(i int) int { return whole[i].Parts.Total() - prompts[i].Parts.Total() }
	if len(breaks(prompts)) < 2 {
		t.Fatal("there are under two batches")
	}
	for i := 1; i < len(prompts); i++ {
		if more := saved(i) - saved(i-1); more != 0 && more < 5000 {
			t.Errorf("request %d clears %d tokens", i, more)
		}
	}
}

func TestColdClearingWaitsUntilTheCacheHasExpired(t *testing.T) {
	prompts := agentPrompts(t, "clear_when cold")
	var turns []int
	for _, i := range breaks(prompts) {
		verify.Equal(t, prompts[i].Answer(), prompts[i].InputAt()+1)
		turns = append(turns, prompts[i].Memory.Transcript.TurnOf(prompts[i].InputAt()))
	}
	verify.Equal(t, turns, []int{2, 4})
	// The pauses are of an hour and a few seconds, and this model's cache lasts a day.
	verify.Equal(t, breaks(agentPrompts(t, "clear_when cold price_as openai:gpt-4o")), nil)
}

func TestCompactionKeepsTheTaskAndBreaksTheCacheOnlyWhenItSummarises(t *testing.T) {
	prompts := agentPrompts(t, "strategy compact trigger 6000 keep 2 summary_limit 200")
	var summarised []int
	for i, p := range prompts {
		verify.Equal(t, p.HoldsInput(), true)
		verify.Equal(t, conversation.FindToolFaults(p.Messages()).Sentences(), nil)
		if p.Parts.Total() > 6100 {
			t.Errorf("request %d has %d tokens", i, p.Parts.Total())
		}
		if p.Memory.Summary.WrittenAt == p.Answer() {
			summarised = append(summarised, i)
		}
	}
	verify.Equal(t, breaks(prompts), summarised)
	if !slices.ContainsFunc(summarised, func(i int) bool { return prompts[i].Memory.WindowStart > prompts[i].InputAt() }) {
		t.Error("no compaction cut into its own turn")
	}
}

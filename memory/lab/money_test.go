package lab

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/memtest"
)

func TestFullHistoryIsCachedFromTheMinimumInSteps(t *testing.T) {
	conversation, _ := memtest.LongConversation(6, 30, 0)
	_, r := replay(t, conversation, memtest.Settings("strategy", "buffer", "cache_min", "500", "cache_step", "64"))
	cached := 0
	for _, turn := range r.Turns[:29] {
		// The next prompt repeats all of this one but the three tokens that open the reply.
		if shared := turn.Parts.Total() - 3; shared >= 500 {
			cached += 500 + (shared-500)/64*64
		}
	}
	bill := r.Bill()
	repriced := Prices{
		{Model: memory.Builtin, Input: 9, Cached: 9, Output: 9},
		{Model: memory.Builtin, Input: 2, Cached: 0.5, Output: 8},
	}
	cost, known := repriced.Cost(bill)
	want := (2*float64(bill.InputTokens-cached) + 0.5*float64(cached) + 8*float64(bill.OutputTokens)) / 1e6
	if bill.CachedTokens != cached || cached == 0 || !known || math.Abs(cost-want) > 1e-9 {
		t.Errorf("%d cached for %v, want %d for %v", bill.CachedTokens, cost, cached, want)
	}
}

// asTokens is a prompt as a provider's cache sees it.
func asTokens(p memory.Prompt) (tokens []string) {
	for _, m := range p.Messages() {
		if p.Memory.Settings.Format == memory.FormatChat {
			tokens = append(tokens, "<start>", string(m.Role), "<text>")
		}
		tokens = append(slices.AppendSeq(tokens, p.Memory.Settings.Encoding.Split(m.Content)), "<end>")
	}
	return tokens
}

func TestTheEstimateIsThePrefixThatPromptsShare(t *testing.T) {
	conversation, _ := memtest.LongConversation(7, 8, 0)
	memtest.Check(t, func(t *rapid.T) {
		settings := memtest.AnySettings.Draw(t, "settings")
		settings.CacheMin, settings.CacheStep, settings.Counting, settings.Limit = 0, 1, memory.CountChat, 3*settings.Limit
		_, r := replay(t, conversation, settings)
		for i, turn := range r.Turns[1:] {
			before, after, shared := asTokens(r.Turns[i].Prompt()), asTokens(turn.Prompt()), 0
			for shared < min(len(before), len(after)) && before[shared] == after[shared] {
				shared++
			}
			// They may part within a word, or within the tokens that open a message.
			if got := turn.Prompt().CachedTokens(r.Turns[i].Prompt()); got > shared+2 || got < shared-8 {
				t.Fatalf("turn %d: got %d, want about %d", i+2, got, shared)
			}
		}
	})
}

func TestASlidingWindowCanSendLessAndCostMore(t *testing.T) {
	conversation, probes := memtest.LongConversation(8, 100, 2)
	window := memtest.Settings("strategy", "token", "limit", "2000")
	pruned, full := window, memtest.Settings("strategy", "buffer")
	pruned.PruneTo = 60
	goal := Goal{ByMoney: true, Prices: Prices{{Model: memory.Builtin, Input: 1, Cached: 0.1, Output: 4}}}
	tuning := sweep(t, NewReplayer(conversation, probes, memtest.Offline()), goal, window, pruned, full)
	ranked := tuning.Ranked()
	if ranked[0].Settings != pruned || ranked[2].Settings != window || ranked[2].Tokens() >= ranked[1].Tokens() ||
		!strings.HasPrefix(tuning.FalseEconomy(nil), "Token window · 2,000 sends") {
		t.Errorf("got %q of %+v", tuning.FalseEconomy(nil), ranked)
	}
	tuning.Prices[0].Cached = 1
	if tuning.FalseEconomy(nil) != "" {
		t.Errorf("without a cheaper cache: %s", tuning.FalseEconomy(nil))
	}
}

func TestPrices(t *testing.T) {
	if p, err := ParsePrice("m", " $2.50", "", "10"); err != nil || p != (Price{Model: "m", Input: 2.5, Cached: 2.5, Output: 10}) {
		t.Errorf("got %v, %v", p, err)
	}
	for _, bad := range []string{"", "-1", "NaN", "1e99", "2,50"} {
		if _, err := ParsePrice("m", bad, "1", "1"); err == nil || !strings.Contains(err.Error(), "input price of m") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
	for amount, want := range map[float64]string{0: "$0.00", 0.00012345: "$0.000123", 0.5: "$0.500", 1234.567: "$1,234.57"} {
		if got := Money(amount); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

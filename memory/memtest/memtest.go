// Package memtest holds what the tests of several packages share.
package memtest

import (
	"cmp"
	"context"
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model"
	"memplay/memory/model/search"
	"memplay/memory/policy"
	"memplay/memory/policy/recall"
)

// Check runs a property test from a fixed seed, unless -rapid.seed or MEMPLAY_TEST_SEED names another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set(cmp.Or(os.Getenv("MEMPLAY_TEST_SEED"), "1")); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Transcript makes turns of texts, which alternate between the user and the AI.
func Transcript(texts ...string) (t conversation.Transcript) {
	for i := 0; i+1 < len(texts); i += 2 {
		t = t.Append(conversation.NewMessage(conversation.User, texts[i]), conversation.NewMessage(conversation.Assistant, texts[i+1]))
	}
	return t
}

// Settings returns the default settings with some changed, given as pairs of name and value.
func Settings(pairs ...string) memory.Settings {
	s := policy.Defaults()
	for i := 0; i < len(pairs); i += 2 {
		if policy.FieldNamed(pairs[i]) == nil {
			panic("there is no setting " + pairs[i])
		}
		if err := policy.Change(&s, func(name string) (string, bool) { return pairs[i+1], name == pairs[i] }); err != nil {
			panic(err)
		}
	}
	return s
}

// Offline returns a client of the built-in model, keyword recall and the bundled corpus, for one conversation.
func Offline() model.Client {
	return model.Client{Catalog: &model.Catalog{}, Index: &recall.Index{}, Searcher: search.Corpus{}}
}

// Replay runs recorded turns through memory on the built-in model.
func Replay(s memory.Settings, texts ...string) memory.Memory {
	ctx := context.Background()
	m := policy.New(s)
	t := Transcript(texts...)
	roles := Offline().Roles(model.MayCall)
	for range t.Turns() {
		m = m.Record(ctx, roles, t, nil).UpdateMemory(ctx, roles).After
	}
	return m
}

// AnyText generates messages that are not blank: prose, and what trips up templates and tokenisers.
var AnyText = rapid.OneOf(
	rapid.StringMatching(`([A-Z][a-z]{1,8}( [a-z0-9]{1,9}){0,10}[.?!] ?){1,3}`),
	rapid.SampledFrom(
		[]string{
			"My name is Sam.",
			"What is my name?",
			"Ana lives in Rome.",
			"I live in Rome.",
			"I moved to Oslo.",
			"What is the capital of Peru?",
			"我叫小明，住在北京",
			"use {summary} or {{.X}} or %s",
			"what is <|endoftext|>?",
			"one\n\nHuman: two\r\n🎉",
		},
	),
)

// AnySettings generates settings of every strategy, at sizes where a short chat overflows.
var AnySettings = rapid.Custom(func(t *rapid.T) memory.Settings {
	s := policy.Defaults()
	s.Strategy = rapid.SampledFrom(policy.Strategies).Draw(t, "strategy").Name
	s.Limit = rapid.IntRange(0, 150).Draw(t, "limit")
	s.K = rapid.IntRange(0, 4).Draw(t, "k")
	s.SummaryLimit = rapid.IntRange(4, 80).Draw(t, "summary_limit")
	s.PruneTo = rapid.SampledFrom([]int{100, 60, 1}).Draw(t, "prune_to")
	s.ResetEvery = rapid.SampledFrom([]int{0, 0, 1, 4}).Draw(t, "reset_every")
	s.Evict = rapid.SampledFrom([]memory.Evict{memory.EvictMessage, memory.EvictExchange}).Draw(t, "evict")
	s.Format = rapid.SampledFrom([]memory.Format{memory.FormatChat, memory.FormatText}).Draw(t, "format")
	s.Counting = rapid.SampledFrom([]memory.Counting{memory.CountChat, memory.CountChat0301, memory.CountPlain}).Draw(t, "counting")
	s.Instructions = rapid.SampledFrom([]string{s.Instructions, "", "Be brief"}).Draw(t, "instructions")
	s.Recall = rapid.SampledFrom([]int{0, 0, 60}).Draw(t, "recall")
	s.Entities = rapid.IntRange(0, 2).Draw(t, "entities") == 0
	for _, f := range []*policy.Field{policy.SavedPolicy, policy.SavedLimit, policy.ProfileLimit, policy.PastChatsLimit} {
		values := []string{"0", "0", "0", "30", "90"}
		if f == policy.SavedPolicy {
			values = append([]string{"off", "off"}, f.TryWithChats...)
		}
		_ = f.Set(&s, rapid.SampledFrom(values).Draw(t, f.Name)) // each is valid
	}
	if s.Strategy == policy.CompactName {
		s.Trigger.Value, s.Keep = s.Limit, memory.Optional[int]{Value: s.K, Set: true}
	}
	s.Agent = rapid.IntRange(0, 3).Draw(t, "agent") == 0
	return s
})

// SummaryRequest asks for the first summary of some texts, which the user and the assistant say in turn.
func SummaryRequest(s memory.Settings, texts ...string) memory.WriteRequest {
	m := policy.New(policy.WithChoice(s, "summary"))
	m.Transcript = Transcript(texts...)
	step := m.Step(memory.SummaryStep)
	return m.RequestFor(step, m.NextUpdate(step, len(m.Transcript)))
}

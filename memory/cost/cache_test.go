package cost_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

const (
	claude    = "anthropic:claude-sonnet-4-6"
	oldOpenAI = "openai:gpt-5.5"
	newOpenAI = "openai:gpt-6-sol"
	gemini    = "gemini:gemini-3.5-flash"
)

var listed cost.Prices

func replay(t rapid.TB, r cost.Recording, s memory.Settings) (*lab.Replay, []*cost.Request) {
	t.Helper()
	replayer := lab.NewReplayer(r.Transcript, nil, memtest.Offline())
	replayer.Recording = r
	replayed, err := replayer.Replay(context.Background(), s, model.MayCall, nil)
	if err != nil {
		t.Fatal(err)
	}
	var requests []*cost.Request
	for _, turn := range replayed.Costs {
		requests = append(requests, turn.Requests...)
	}
	return replayed, requests
}

func missesOf(requests []*cost.Request) string {
	var misses []string
	for _, r := range requests {
		misses = append(misses, string(r.Miss))
	}
	return strings.Join(misses, ",")
}

func TestTheRuleFollowsTheProviderAndTheModel(t *testing.T) {
	for spec, want := range map[string]string{
		"builtin": "1024 128 24h0m0s 0 false", oldOpenAI: "1024 128 24h0m0s 0 false", newOpenAI: "1024 1 30m0s 20 false",
		"anthropic:claude-haiku-4-5": "4096 1 5m0s 20 true", "bedrock:global.anthropic.claude-haiku-5-5": "512 1 5m0s 20 true",
		"claude-of-no-table": "1024 1 5m0s 20 true", "gemini:gemini-2.5-flash-lite": "2048 1 5m0s 0 false", gemini: "4096 1 5m0s 0 false",
	} {
		r := cost.RuleOf(spec, policy.Defaults().Pricing)
		if got := fmt.Sprint(r.Min, r.Step, r.Life, r.Lookback, r.NeedsMarks); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

// piecesOf leaves out the framing. The line breaks that part two pieces are no change.
func piecesOf(p memory.Prompt) (pieces []memory.Piece, texts []string) {
	pieces = slices.Collect(p.Pieces())
	pieces = pieces[:len(pieces)-1]
	for _, piece := range pieces {
		texts = append(texts, string(piece.Opens)+":"+strings.TrimRight(piece.Text, "\n"))
	}
	return pieces, texts
}

func tokensIn(pieces []memory.Piece) (tokens int) {
	for _, piece := range pieces {
		tokens += piece.Tokens
	}
	return tokens
}

// eachRequest gives visit the text of every prompt, with what the meter made of it.
func eachRequest(t *rapid.T, spec string, visit func(pieces []memory.Piece, texts []string, r *cost.Request)) *lab.Replay {
	s, conversation := memtest.AnyToolSettings.Draw(t, "settings"), memtest.AnyToolConversation.Draw(t, "conversation")
	s.PriceAs, s.CacheMin, s.CacheStep, s.Format = spec, 0, 1, memory.FormatChat
	replayed, _ := replay(t, cost.Recording{Transcript: conversation}, s)
	for i, turn := range replayed.Turns {
		for j, request := range turn.MadeRequests() {
			pieces, texts := piecesOf(turn.RequestPrompt(request))
			visit(pieces, texts, replayed.Costs[i].Requests[j])
		}
	}
	return replayed
}

func TestOnlyAPrefixThatWasWrittenIsReadBack(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		var written [][]string
		eachRequest(t, newOpenAI, func(pieces []memory.Piece, texts []string, r *cost.Request) {
			start := 0
			for start < len(pieces) && (pieces[start].Part == memory.PartSchemas || pieces[start].Part == memory.PartInstructions) {
				start++
			}
			want := 0
			for _, entry := range written {
				inReach := len(entry) == start || len(entry) > start && len(texts)-len(entry) < 20
				if inReach && len(entry) <= len(texts) && slices.Equal(entry, texts[:len(entry)]) {
					want = max(want, tokensIn(pieces[:len(entry)]))
				}
			}
			if got := r.Tokens[cost.Read]; got != want {
				t.Fatalf("%d tokens were read, want %d, of %q after %q", got, want, texts, written)
			}
			written = append(written, texts[:start], texts)
		})
	})
}

func TestARecalledLineIsNotTheMessageThatItQuotes(t *testing.T) {
	s := memtest.Settings("strategy", "vector", "limit", "200", "price_as", newOpenAI, "cache_min", "0", "cache_step", "1")
	_, requests := replay(t, cost.Recording{Transcript: memtest.Transcript("Kayaks!", "OK", "Kayaks!", "OK", "Kayaks!", "OK")}, s)
	if second, third := requests[1].Tokens[cost.Read], requests[2].Tokens[cost.Read]; third != second {
		t.Errorf("%d tokens were read, where only the %d of the instructions were written", third, second)
	}
}

func TestAnySharedStartIsReadBackWhereNothingNeedsWriting(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		var earlier [][]string
		eachRequest(t, oldOpenAI, func(pieces []memory.Piece, texts []string, r *cost.Request) {
			shared := 0
			for _, before := range earlier[max(0, len(earlier)-16):] {
				n := 0
				for n < min(len(before), len(texts)) && before[n] == texts[n] {
					n++
				}
				shared = max(shared, n)
			}
			least, most := tokensIn(pieces[:shared]), tokensIn(pieces[:min(len(pieces), shared+1)])
			if got := r.Tokens[cost.Read]; got < least || got > most && len(earlier) <= 16 {
				t.Fatalf("%d tokens were read, want %d to %d, of %q after %q", got, least, most, texts, earlier)
			}
			earlier = append(earlier, texts)
		})
	})
}

func TestTheLineItemsAddUpToTheRequestsAndTheirParts(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		var requests cost.Bill
		byPart := map[memory.Part]int{}
		spec := rapid.SampledFrom([]string{claude, oldOpenAI}).Draw(t, "model")
		replayed := eachRequest(t, spec, func(pieces []memory.Piece, _ []string, r *cost.Request) {
			requests.Add(r.Bill())
			for _, piece := range pieces {
				byPart[piece.Part] += piece.Tokens
			}
		})
		bill := replayed.Result.Bill
		if got := bill.Where(func(item cost.Item) bool { return item.Purpose == memory.ForReply }).Tokens(); got != requests.Tokens() {
			t.Fatalf("the items have %v, and the requests %v", got, requests.Tokens())
		}
		if got, want := bill.Tokens().Total(), replayed.Result.Tokens(); got != want && !policy.ContinuesConversation(replayed.Memory.Settings) {
			t.Fatalf("the bill has %d tokens, and the calls %d", got, want)
		}
		for _, part := range []memory.Part{memory.PartSchemas, memory.PartResults, memory.PartCleared, memory.PartCalls, memory.PartSummary} {
			if got := bill.Where(func(item cost.Item) bool { return item.Part == part }).Tokens().Input(); got != byPart[part] {
				t.Fatalf("%s is billed %d tokens, and has %d", part, got, byPart[part])
			}
		}
	})
}

var nine = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// chatAt has a turn at each of some minutes after nine.
func chatAt(opening string, minutes ...int) cost.Recording {
	var t conversation.Transcript
	for _, minute := range minutes {
		reply := conversation.NewMessage(conversation.Assistant, "Yes.")
		if minute >= 0 {
			reply.Time = nine.Add(time.Duration(minute) * time.Minute)
		}
		t = t.Append(conversation.NewMessage(conversation.User, fmt.Sprint(opening, " ", len(t))), reply)
	}
	return cost.Recording{Transcript: t, Instructions: longInstructions}
}

var longInstructions = strings.Repeat("rule ", 5000)

func fullHistory(spec string, more ...string) memory.Settings {
	return memtest.Settings(append([]string{"strategy", "buffer", "instructions", longInstructions, "price_as", spec}, more...)...)
}

func TestAnEntryExpiresUnlessAReadRenewsIt(t *testing.T) {
	for _, tc := range []struct{ spec, life, want string }{
		{claude, "", "first,,,expired,expired"},
		{claude, "1h", "first,,,,expired"},
		{newOpenAI, "", "first,,,,expired"},
		{newOpenAI, "5m", "first,,,expired,expired"},
		{oldOpenAI, "", "first,,,,"},
		{gemini, "", "first,,,expired,expired"},
	} {
		_, requests := replay(t, chatAt("Hi", 0, 4, 8, 20, 90), fullHistory(tc.spec, "cache_life", tc.life))
		if got := missesOf(requests); got != tc.want {
			t.Errorf("%s %s: got %s, want %s", tc.spec, tc.life, got, tc.want)
		}
		for i, r := range requests {
			if read := r.Tokens[cost.Read]; (read == 0) != (r.Miss != "") {
				t.Errorf("%s %s: request %d read %d tokens", tc.spec, tc.life, i+1, read)
			}
		}
	}
}

func TestAWriteCostsMoreForALongerLife(t *testing.T) {
	for life, millionths := range map[string]float64{"5m": 3.75, "1h": 6} {
		replayed, requests := replay(t, chatAt("Hi", 0), fullHistory(claude, "cache_life", life))
		tokens := requests[0].Tokens
		wantCost(t, life, listed.Cost(replayed.Result.Bill), (millionths*float64(tokens.Input())+15*float64(tokens[cost.Output]))/1e6, 1e-9)
	}
}

func TestConversationsShareTheirStartWhileItIsLive(t *testing.T) {
	other := chatAt("Other", 1)
	other.Instructions = "Other rules."
	for name, tc := range map[string]struct {
		all  []cost.Recording
		want []bool
	}{
		"without times":      {[]cost.Recording{chatAt("A", -1), chatAt("B", -1)}, []bool{false, true}},
		"by their times":     {[]cost.Recording{chatAt("A", 3), chatAt("B", 0), chatAt("C", 9)}, []bool{true, false, false}},
		"other instructions": {[]cost.Recording{other, chatAt("B", 2)}, []bool{false, false}},
	} {
		var traffic cost.Traffic
		for i := range tc.all {
			tc.all[i].Traffic, tc.all[i].Position = &traffic, i
			traffic.Add(tc.all[i])
		}
		for i, r := range tc.all {
			_, requests := replay(t, r, fullHistory(claude))
			if read := requests[0].Tokens[cost.Read]; (read > 5000) != tc.want[i] {
				t.Errorf("%s: conversation %d starts by reading %d tokens", name, i+1, read)
			}
		}
	}
}

func TestAShortPromptIsNotCachedAndAChangeIsNamed(t *testing.T) {
	conversation := chatAt("Hi", 0, 1, 2)
	if _, requests := replay(t, conversation, fullHistory(claude, "instructions", "Be brief.")); missesOf(requests) != "first,too-short,too-short" {
		t.Errorf("short prompts miss with %s", missesOf(requests))
	}
	_, requests := replay(t, conversation, fullHistory(claude, "strategy", "window", "k", "1"))
	if got, want := requests[2].Explanation(), "The first change is in the messages: “Hi 0” became “Hi 2”."; got != want || requests[2].Miss != cost.Changed {
		t.Errorf("a window misses with %s: %s", missesOf(requests), got)
	}
}

func TestMoney(t *testing.T) {
	for amount, want := range map[float64]string{0: "$0.00", 0.00012345: "$0.000123", 0.5: "$0.500", 1234.567: "$1,234.57"} {
		if got := cost.Money(amount); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACompactionIsBilledAsARealCallThatReadsTheCache(t *testing.T) {
	s := fullHistory("anthropic:claude-sonnet-4-6", "strategy", "compact", "trigger", "8000", "keep", "4", "summary_limit", "500")
	replayed, _ := replay(t, cost.Recording{Transcript: memtest.AgentLog(1, 2)}, s)
	tokens := replayed.Result.Bill.Where(func(item cost.Item) bool { return item.Purpose == memory.ForSummary }).Tokens()
	verify.Equal(t, tokens[cost.Output], replayed.Memory.SummaryTokens())
	verify.Equal(t, tokens[cost.Read] > 4000, true)
}

package cli_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory/lab"
	"memplay/memory/memtest"
)

func replayWithCost(t *testing.T, getenv func(string) string, file, flags string) lab.ReplayJSON {
	t.Helper()
	args := append([]string{"replay", "-", "--json", "--db", filepath.Join(t.TempDir(), "cache.db")}, strings.Fields(flags)...)
	return run(t, getenv, file, args...).replay(t)
}

func wantMillionths(t *testing.T, what string, out lab.ReplayJSON, want float64) {
	t.Helper()
	if got := out.Cost * 1e6; math.Abs(got-want) > 0.001 {
		t.Errorf("%s costs %.3f millionths of a dollar, want %.3f", what, got, want)
	}
}

func TestReportedUsageIsWhatIsPriced(t *testing.T) {
	p := memtest.NewProvider(t)
	const usage = `data: {"usage":{"prompt_tokens":1000,"completion_tokens":900,` +
		`"prompt_tokens_details":{"cached_tokens":600,"cache_write_tokens":300}}}` + "\n\n"
	p.Script(memtest.Always(memtest.Stream(memtest.Delta("Hi"), memtest.Finish("stop"), usage)))
	const file, flags = "User: I am Sam.\nAssistant: Noted.", "--strategy summary --summarizer openai:gpt-6.2-sol --price 0,0,0"
	wantMillionths(t, "the listed price", replayWithCost(t, p.Getenv, file, flags), 100*2+600*0.1+300*2.5+900*10)
	wantMillionths(t, "an own price", replayWithCost(t, p.Getenv, file, flags+" --price openai:gpt-6.2-sol=1,2,3,4"), 100*1+600*2+300*4+900*3)
	wantMillionths(t, "no write price", replayWithCost(t, p.Getenv, file, flags+" --price openai:gpt-6.2-sol=1,2,3"), 400*1+600*2+900*3)
}

func TestAReplayIsPricedAsAListedModelByItsOwnCacheRule(t *testing.T) {
	file := fmt.Sprintf("User: %s\nAssistant: Noted.\nUser: And?\nAssistant: Nothing.", strings.Repeat("word ", 2000))
	replay := func(flags string) lab.ReplayJSON {
		return replayWithCost(t, noVariables, file, "--strategy buffer --price-as "+flags)
	}
	claude := replay("claude-sonnet-5-5")
	first, second := float64(claude.Turns[0].Prompt.Tokens), float64(claude.Turns[1].Prompt.Tokens)
	output := 10 * float64(claude.Totals.OutputTokens)
	const framing = 3 // which ends a prompt, so that the next does not share it
	shared, uncached := first-framing, replay("claude-sonnet-5-5 --cache-marks=false")
	cached, marked := 0.1*shared+2.5*(first+second-shared)+output, replay("claude-sonnet-5-5 --cache-marks")
	wantMillionths(t, "Claude", claude, cached)
	wantMillionths(t, "Claude with marks", marked, cached)
	wantMillionths(t, "Claude without", uncached, 2*(first+second)+output)
	if claude.Uncached == nil || *claude.Uncached != uncached.Cost || marked.Uncached != nil {
		t.Errorf("the uncached figure is %v where marks are assumed, and %v where they are named", claude.Uncached, marked.Uncached)
	}
	wantMillionths(t, "OpenAI", replay("gpt-6.2-sol"), cached)
	wantMillionths(t, "older OpenAI", replay("gpt-5.5"), 0.5*1920+5*(first+second-1920)+3*output)
	wantMillionths(t, "Gemini, under its minimum", replay("gemini-4-carbon"), 4*(first+second)+2*output)
}

func TestALongPromptPaysTheHigherRates(t *testing.T) {
	file := fmt.Sprintf("User: Hi.\nAssistant: Hi.\nUser: %s\nAssistant: Hi.", strings.Repeat("a ", 101_000))
	out := replayWithCost(t, noVariables, file, "--strategy buffer --price-as claude-haiku-5-5 --cache-marks=false")
	reply := float64(out.Totals.OutputTokens) / 2
	wantMillionths(t, "the replay", out, 0.1*float64(out.Turns[0].Prompt.Tokens)+0.5*reply+0.5*float64(out.Turns[1].Prompt.Tokens)+2.5*reply)
}

func TestAnOwnPriceWinsOverTheModelThatAReplayIsPricedAs(t *testing.T) {
	const file = `{"messages": [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hi."}],
		"settings": {"price_as": "openai:gpt-6-luna"}}`
	for _, flags := range []string{"--price 7,7,7", "--price-as gpt-6.2-sol --price 7,7,7", "--price-as gpt-6.2-sol --price builtin=7,7,7"} {
		out := replayWithCost(t, noVariables, file, flags)
		wantMillionths(t, flags, out, 7*float64(out.Totals.Tokens()))
	}
}

func TestMoneyNeedsNoSetUpAndBadNamesAreRefused(t *testing.T) {
	const file = "../docs/examples/bakery.txt"
	tuned := run(t, noVariables, "", "tune", file, "--strategies", "buffer", "--rank", "money", "--price-as", "gpt-4o")
	if tuned.code != 0 || !strings.Contains(tuned.stdout, "$0.0") || !strings.Contains(tuned.stderr, "withdrawn") ||
		!strings.Contains(tuned.stdout, "leaves out a model's reasoning") {
		t.Errorf("got %+v", tuned)
	}
	for flags, want := range map[string]string{
		"--price-as gpt-99":                            `"gpt-99" is not a chat model in the table`,
		"--price-as text-embedding-3-small":            "is not a chat model",
		"--price-as gpt-6-luna --model ollama:x":       "leave one of them out",
		"--price 1,2,3,x":                              "the cache write price",
		"--provider-url acme=http://127.0.0.1:1":       "--provider-url takes a provider",
		"--provider-url lmstudio=x --model lmstudio:y": "must be an http:// or https:// address",
	} {
		r := run(t, noVariables, "", append([]string{"replay", file}, strings.Fields(flags)...)...)
		if r.code != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: got %+v", flags, r)
		}
	}
}

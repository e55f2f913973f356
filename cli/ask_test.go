package cli_test

import (
	"bytes"
	"cmp"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

var orderID = regexp.MustCompile(`ORD-\d+`)

// cancelsWhatItSees is a model that makes the recorded call if its prompt has the id, except that it always muddles the fourth.
func cancelsWhatItSees(r memtest.Request) http.HandlerFunc {
	switch id := string(orderID.Find(r.Body)); id {
	case "":
		return memtest.Say("Which order?")
	case memtest.OrderID(4):
		return memtest.CallTool("cancel", `{"order": "ORD-4000"}`)
	default:
		return memtest.CallTool("cancel", `{ "order":"`+id+`", "why": "the customer has asked me to do it" }`)
	}
}

func TestAskBlamesMemoryOnlyForWhatTheControlGetsRight(t *testing.T) {
	provider := memtest.NewProvider(t)
	provider.Script(cancelsWhatItSees)
	check := func(db string, flags ...string) (result, *collection.Asked) {
		args := []string{"check", "-", "--all", "--json", "--ask", "--db", db, "--model", memtest.Talker, "--strategy", "window", "--k", "2"}
		r := run(t, provider.Getenv, memtest.Orders(0, 3, 1, 3), append(args, flags...)...)
		return r, decoded[collection.CheckJSON](t, r).Asked
	}
	db := t.TempDir() + "/db"
	r, asked := check(db, "--target", "50")
	verify.Equal(t, asked.Both, 2)
	verify.Equal(t, asked.OnlyControl, 1)
	verify.Equal(t, asked.Neither, 1)
	verify.Equal(t, asked.Misses[0].Answer, "Which order?")
	verify.Equal(t, r.code, 0)
	// The policy leaves two prompts as they are, so each of those takes one call.
	sent := provider.Requests()
	if !strings.Contains(r.stderr, "takes 6 calls") || len(sent) != 6 || asked.Calls != 6 {
		t.Errorf("%d calls were made after %q", len(sent), r.stderr)
	}
	if body := sent[0].Body; !bytes.Contains(body, []byte(`"tools"`)) || bytes.Contains(body, []byte("tool_choice")) {
		t.Errorf("the model may not call its tools:\n%s", body)
	}
	if r, again := check(db, "--target", "70"); len(provider.Requests()) != 6 || again.Both != 2 || !strings.Contains(r.stderr, "matched") {
		t.Errorf("a second run: %+v", r)
	}
	if _, sampled := check(t.TempDir()+"/db", "--sample", "2"); sampled.Requests != 2 || sampled.Possible != 4 || sampled.Both != 0 {
		t.Errorf("a sample does not prefer the prompts that differ: %+v", sampled)
	}
}

func TestAskGivesNoVerdictOnAnAnswerThatIsNotWhole(t *testing.T) {
	provider := memtest.NewProvider(t)
	provider.Script(memtest.Always(memtest.Stream(memtest.Delta("I will"), memtest.Finish("content_filter"))))
	args := []string{"check", "-", "--all", "--ask", "--db", t.TempDir() + "/db", "--model", memtest.Talker, "--strategy", "buffer"}
	if r := run(t, provider.Getenv, memtest.Orders(0), args...); r.code != 1 || !strings.Contains(r.stdout, "failed: the provider's content") {
		t.Errorf("got %+v", r)
	}
	if r := run(t, provider.Getenv, memtest.Orders(0, 0, 0, 0, 0), args...); r.code != 1 || len(provider.Requests()) != 1+3 {
		t.Errorf("it made %d calls in all: %+v", len(provider.Requests()), r)
	}
	provider.Script(nil)
	if r := run(t, provider.Getenv, memtest.Orders(0), args...); r.code != 1 || !strings.Contains(r.stdout, "too few to tell") {
		t.Errorf("with a model that never matches: %+v", r)
	}
}

func TestTuneAsksUnderTheBestSettingsAndPutsQuestionsToo(t *testing.T) {
	provider := memtest.NewProvider(t)
	provider.Script(memtest.Always(memtest.Say("You must avoid shellfish.")))
	r := run(t, provider.Getenv, "", "tune", example, "--ask", "--json", "--db", t.TempDir()+"/db", "--model", memtest.Talker,
		"--strategy", "buffer")
	if asked := decoded[collection.TuningJSON](t, r).Asked; asked.Both != 1 || asked.Neither != 1 || r.code != 0 {
		t.Errorf("got %+v", asked)
	}
}

func TestRealModelIsAskedARecordedRequestAgain(t *testing.T) {
	spec := os.Getenv("MEMPLAY_TEST_LLAMACPP")
	if spec == "" {
		t.Skip("run under .ci/model-server")
	}
	const file = `{"messages": [{"role": "user", "content": "My code is 48213."}, {"role": "assistant", "content": "Noted."},
		{"role": "user", "content": "What is my code? Answer in five words."}, {"role": "assistant", "content": "It is 48213."}]}`
	r := run(t, os.Getenv, file, "check", "-", "--ask", "--json", "--db", t.TempDir()+"/db", "--model", spec, "--strategy", "none",
		"--temperature", "0", "--max-reply", "200")
	asked := decoded[collection.CheckJSON](t, r).Asked
	t.Logf("%+v", asked)
	if asked.Calls != 2 || asked.Usage.InputTokens == 0 || asked.OnlyControl+asked.Neither != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestAskFindsAWayToGiveAModelItsTools(t *testing.T) {
	const file = `{"tools": [{"type": "function", "function": {"name": "cancel"}}], "messages": [
		{"role": "user", "content": "Cancel my order."},
		{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "find", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "1", "content": "ORD-0001"},
		{"role": "assistant", "tool_calls": [{"id": "2", "function": {"name": "cancel", "arguments": "{\"order\": \"ORD-0001\"}"}}]}]}`
	refuse := func(message string) http.HandlerFunc {
		return memtest.Refuse(http.StatusBadRequest, `{"error": {"message": "`+message+`", "param": "reasoning_effort"}}`)
	}
	has := func(r memtest.Request, text string) bool { return bytes.Contains(r.Body, []byte(text)) }
	noTools := refuse("Function tools with reasoning_effort are not supported for this model in /v1/chat/completions.")
	for name, tc := range map[string]struct {
		model, caveat string
		script        memtest.Script
	}{
		"only without reasoning": {model: "openai:gpt-6-sol", caveat: "with its reasoning off", script: func(r memtest.Request) http.HandlerFunc {
			if !has(r, `"reasoning_effort": "none"`) {
				return noTools
			}
			return cancelsWhatItSees(r)
		}},
		"not at all": {model: "openai:gpt-6-astra", caveat: "shown them as text", script: func(r memtest.Request) http.HandlerFunc {
			switch {
			case has(r, `"reasoning_effort": "none"`):
				return refuse("Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
			case has(r, `"tools":`):
				return noTools
			}
			return memtest.Say(`[calls cancel({"order": "ORD-0001"})]`)
		}},
		"only with signed calls": {model: "gemini:gemini-3-flash", script: func(r memtest.Request) http.HandlerFunc {
			if !has(r, `"thought_signature": "skip_thought_signature_validator"`) {
				return memtest.Refuse(http.StatusBadRequest, `{"error": {"message": "Function call is missing a thought_signature."}}`)
			}
			return cancelsWhatItSees(r)
		}},
	} {
		provider := memtest.NewProvider(t)
		provider.Script(tc.script)
		getenv := func(name string) string {
			return cmp.Or(provider.Getenv(name), map[string]string{"GEMINI_API_KEY": memtest.Key}[name])
		}
		args := []string{"check", "-", "--json", "--ask", "--db", t.TempDir() + "/db", "--model", tc.model, "--provider-url", "gemini=" + provider.URL}
		for _, answers := range []string{"new", "cached"} {
			r := run(t, getenv, file, args...)
			asked := decoded[collection.CheckJSON](t, r).Asked
			if asked.Both != 1 || !strings.Contains(asked.Caveat, tc.caveat) || (asked.Caveat == "") != (tc.caveat == "") {
				t.Errorf("%s, with %s answers: got %+v", name, answers, asked)
			}
		}
	}
}

func TestAskSetsANewPromptAndModelAgainstTheRecordedOnes(t *testing.T) {
	provider := memtest.NewProvider(t)
	provider.Script(func(r memtest.Request) http.HandlerFunc {
		if bytes.Contains(r.Body, []byte("Be helpful.")) || bytes.Contains(r.Body, []byte("gpt-4.1-nano")) && bytes.Contains(r.Body, []byte("ORD-0001")) {
			return memtest.Say("Sorry.")
		}
		return cancelsWhatItSees(r)
	})
	file := strings.ReplaceAll(memtest.Orders(0, 0, 0), `{"role":"assistant"`, `{"model":"gpt-4.1","role":"assistant"`)
	check := func(flags ...string) (int, *collection.Asked) {
		r := run(t, provider.Getenv, file, append([]string{"check", "-", "--all", "--json", "--ask", "--db", t.TempDir() + "/db"}, flags...)...)
		return r.code, decoded[collection.CheckJSON](t, r).Asked
	}
	code, asked := check("--model", "openai:gpt-4.1", "--instructions", "Be helpful.")
	verify.Equal(t, code, 1)
	verify.Equal(t, asked.OnlyControl, 3)

	twice := file + strings.ReplaceAll(file, "ORD-000", "ORD-010")
	r := run(t, provider.Getenv, twice, "check", "-", "--all", "--ask", "--db", t.TempDir()+"/db", "--model", "openai:gpt-4.1",
		"--instructions", "Be helpful.", "--target", "0")
	wantPhrases(t, r.stdout, []string{"FAIL  openai:gpt-4.1 matched the recording in 0 of 6"}, nil)

	code, asked = check("--model", "openai:gpt-4.1-nano", "--model", "openai:gpt-4.1", "--target", "60")
	verify.Equal(t, code, 0)
	verify.Equal(t, asked.ControlModels, []string{"openai:gpt-4.1"})
	verify.Equal(t, [2]int{asked.Both, asked.OnlyControl}, [2]int{2, 1})
	wantSameCost(t, "the smaller model, at a twentieth of the price", 20*asked.Cost, asked.ControlCost)
	if low, high := asked.Interval[0], asked.Interval[1]; low >= asked.Change || high <= 0 {
		t.Errorf("one miss in three may be chance, but the interval is %v", asked.Interval)
	}
}

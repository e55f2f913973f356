package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// onRealServers runs a test on each way of reaching the servers that .ci/model-server starts.
func onRealServers(t *testing.T, test func(*testing.T, model.Model)) {
	ollama, llamaCpp := realSpec(t, "MEMPLAY_TEST_MODEL"), realSpec(t, "MEMPLAY_TEST_LLAMACPP")
	for _, route := range []struct{ name, spec, address string }{
		{"Ollama's own API", ollama, "http://" + os.Getenv("OLLAMA_HOST")},
		{"Ollama's OpenAI-style API", strings.Replace(ollama, "ollama:", "openai:", 1), "http://" + os.Getenv("OLLAMA_HOST")},
		{"llama.cpp", llamaCpp, os.Getenv("LLAMACPP_BASE_URL")},
	} {
		t.Run(route.name, func(t *testing.T) { test(t, modelOf(t, catalogAt(t, route.address, route.spec), route.spec)) })
	}
}

func realSpec(t *testing.T, variable string) string {
	spec := os.Getenv(variable)
	if spec == "" {
		t.Skip("run under .ci/model-server")
	}
	return spec
}

const storyWanted = "Write a long story about a lighthouse keeper."

func TestRealModelStreamsAndReportsItsUsage(t *testing.T) {
	onRealServers(t, func(t *testing.T, m model.Model) {
		prompt := promptOf(storyWanted, "max_reply", "8", "temperature", "0", "instructions", "")
		var seen []string
		answer, err := m.Reply(t.Context(), prompt, func(text string) { seen = append(seen, text) })
		ours := prompt.Parts.Total()
		if err != nil || !answer.Truncated || len(slices.Compact(seen)) < 4 || answer.Usage.OutputTokens != 8 ||
			answer.Usage.InputTokens < ours/2 || answer.Usage.InputTokens > 2*ours {
			t.Errorf("got %+v, %v, after %q, for %d tokens by our count", answer, err, seen, ours)
		}
	})
}

func TestRealModelCanBeCancelledAndAskedAgain(t *testing.T) {
	onRealServers(t, func(t *testing.T, m model.Model) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		answer, err := m.Reply(ctx, promptOf(storyWanted, "temperature", "0", "instructions", ""), func(text string) {
			if text != "" {
				cancel()
			}
		})
		if !errors.Is(err, context.Canceled) || answer.Text == "" || !answer.Delivered {
			t.Errorf("got %+v, %v", answer, err)
		}
		if _, err := m.Reply(t.Context(), promptOf("Hi", "max_reply", "2", "instructions", ""), func(string) {}); err != nil {
			t.Error(err)
		}
	})
}

func TestRealModelIsHungUpOnNearTheSummaryCap(t *testing.T) {
	onRealServers(t, func(t *testing.T, m model.Model) {
		const limit = 32
		settings := policy.Defaults()
		settings.SummaryLimit, settings.SummaryPrompt = limit, storyWanted+" {summary}{user_lines}"
		settings.SummaryTemperature.Set = true
		s := policy.New(settings).Settings
		answer, _ := m.Write(t.Context(), memtest.SummaryRequest(settings)) // it may fail as a loop
		if written := s.Encoding.Count(answer.Text); written < limit || written > 3*limit {
			t.Errorf("it wrote %d tokens under a cap of %d: %s", written, limit, answer.Text)
		}
	})
}

// The agent's directive asks for lines of text, so only the schema can make the answer JSON.
func TestRealModelIsHeldToASchema(t *testing.T) {
	onRealServers(t, func(t *testing.T, m model.Model) {
		answer, err := m.Reply(t.Context(), promptOf("Hi", "agent", "true", "max_reply", "12", "temperature", "0"), func(string) {})
		tokens := json.NewDecoder(strings.NewReader(answer.Text))
		opening, _ := tokens.Token()
		key, _ := tokens.Token()
		if err != nil || opening != json.Delim('{') || key != "thought" {
			t.Errorf("got %q, %v", answer.Text, err)
		}
	})
}

func TestRealModelOnOllamaReadsAPromptAboveItsDefaultContext(t *testing.T) {
	spec := realSpec(t, "MEMPLAY_TEST_MODEL")
	m := modelOf(t, catalogAt(t, "http://"+os.Getenv("OLLAMA_HOST"), spec), spec)
	answer, err := m.Reply(t.Context(), promptOf(strings.Repeat("word ", 600), "max_reply", "1"), func(string) {})
	if err != nil || answer.Usage.InputTokens < 600 {
		t.Errorf("got %+v, %v", answer.Usage, err)
	}
}

func TestRealModelOnLlamaCppIsListedWithTheContextInUse(t *testing.T) {
	want := []model.Found{{Spec: realSpec(t, "MEMPLAY_TEST_LLAMACPP"), Context: 2048}}
	found, err := sourceNamed(catalogAt(t, os.Getenv("LLAMACPP_BASE_URL")), "llamacpp").List(t.Context())
	if err != nil || !slices.Equal(found, want) {
		t.Errorf("got %+v, %v", found, err)
	}
}

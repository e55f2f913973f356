package policy_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// actor says its lines in turn, and then repeats the last.
type actor struct {
	lines   []string
	prompts []memory.Prompt
}

func (a *actor) Reply(_ context.Context, p memory.Prompt, _ func(string)) (memory.Completion, error) {
	a.prompts = append(a.prompts, p)
	return memory.Completion{Text: a.lines[min(len(a.prompts), len(a.lines))-1]}, nil
}

type echoSearch struct{}

func (echoSearch) Source() string { return "a test" }

func (echoSearch) Search(_ context.Context, query string) (string, error) {
	if query == "broken" {
		return "", errors.New("it is down")
	}
	return strings.TrimPrefix("Found "+query+".", "Found nothing."), nil
}

func TestAgentLoop(t *testing.T) {
	const search, done = "Thought: Hm.\nAction: Search\nAction Input: ", "Thought: Now I know.\nFinal Answer: Yen."
	for name, tc := range map[string]struct {
		lines        []string
		observations []string
		reply        string
	}{
		"no search":  {[]string{done}, nil, "Yen."},
		"one search": {[]string{search + `"Japan"`, done}, []string{"Found Japan."}, "Yen."},
		"bold labels": {
			[]string{"**Action:** search\n**Action Input:** Japan", "**Final Answer:** Yen."}, []string{"Found Japan."}, "Yen.",
		},
		"brackets": {[]string{"Action 1: Search[Japan]", done}, []string{"Found Japan."}, "Yen."},
		"a made-up observation": {
			[]string{search + "Japan\nObservation: Euro.\nFinal Answer: Euro.", done}, []string{"Found Japan."}, "Yen.",
		},
		"an unknown tool": {
			[]string{"Action: Calculator\nAction Input: 2+2", done}, []string{`no tool called "Calculator"`}, "Yen.",
		},
		"unreadable once":         {[]string{"Let me think.", done}, []string{"could not be read"}, "Yen."},
		"unreadable twice":        {[]string{"Yen, I think."}, []string{"could not be read"}, "Yen, I think."},
		"the first plain text":    {[]string{"Yen.", "Thought: I must use the format."}, []string{"could not be read"}, "Yen."},
		"the answer as an action": {[]string{"Action: Final Answer\nAction Input: Yen."}, nil, "Yen."},
		"more after the answer":   {[]string{done + "\nQuestion: More?"}, nil, "Yen."},
		"an empty answer": {
			[]string{"Final Answer:"}, []string{"could not be read"}, "(The agent was stopped after 2 steps without an answer.)",
		},
		"silence after a search": {[]string{search + "Japan", "", done}, []string{"Found Japan.", "could not be read"}, "Yen."},
		"the label in a thought": {
			[]string{"Thought: Before the final answer: search.\nAction: Search\nAction Input: Japan", done},
			[]string{"Found Japan."}, "Yen.",
		},
		"a failing search": {
			[]string{search + "broken", search + "nothing", done}, []string{"The search failed: it is down.", "Nothing was found."}, "Yen.",
		},
		"never done": {
			[]string{search + "x"}, []string{"Found", "Found", "Found", "No steps are left"},
			"(The agent was stopped after 5 steps without an answer.)",
		},
	} {
		for _, format := range []string{"chat", "text"} {
			t.Run(name+", "+format, func(t *testing.T) {
				model := &actor{lines: tc.lines}
				m := policy.New(memtest.Settings("agent", "true", "format", format))
				turn, err := m.Ask(t.Context(), memory.Roles{Replier: model, Searcher: echoSearch{}}, "Currency?", func(memory.Partial) {})
				if err != nil || turn.Reply().Content != tc.reply || len(turn.AgentSteps) != len(tc.observations) {
					t.Fatalf("got %+v, %v", turn.AgentSteps, err)
				}
				for i, want := range tc.observations {
					if !strings.Contains(turn.AgentSteps[i].Observation, want) || !strings.Contains(model.prompts[i+1].Text(), want) {
						t.Errorf("step %d observed %q, want %q", i+1, turn.AgentSteps[i].Observation, want)
					}
				}
				for i, sent := range model.prompts {
					counted := 3
					for _, message := range sent.Messages() {
						counted += m.Settings.Encoding.Count(message.Content) + 4
					}
					if !slices.Equal(turn.AgentPrompt(i).Messages(), sent.Messages()) || turn.Calls()[i].InputTokens != counted ||
						strings.Contains(sent.Text(), "Euro") {
						t.Errorf("step %d is billed as %+v, and sent %d tokens:\n%s", i+1, turn.Calls()[i], counted, sent.Text())
					}
				}
			})
		}
	}
}

// inTurn is a replier that gives its outputs one after another, each a byte at a time.
type inTurn struct{ outputs []typist }

func (m *inTurn) Reply(ctx context.Context, p memory.Prompt, progress func(string)) (memory.Completion, error) {
	output := m.outputs[0]
	m.outputs = m.outputs[1:]
	return output.Reply(ctx, p, progress)
}

func TestStructuredStepsAreReadAndOnlyTheirAnswerIsStreamed(t *testing.T) {
	const answer = "It is the \"yen\".\nEnjoy é."
	roles := memtest.Offline().Roles(model.CacheOnly)
	roles.Replier = &inTurn{outputs: []typist{
		`{"thought": "No Final Answer: yet.\nI must look.", "needs_search": true, "search_keywords": "Japan currency", "final_answer": "A guess."}`,
		`{ "thought":"Found.", "needs_search":false, "search_keywords":"x", "final_answer":"It is the \"yen\".\nEnjoy \u00e9." }`,
	}}
	streamed := ""
	turn, err := policy.New(memtest.Settings("agent", "true")).Ask(t.Context(), roles, "Hi", func(so memory.Partial) {
		if streamed = so.Text(); !strings.HasPrefix(answer, streamed) {
			t.Errorf("streamed %q", streamed)
		}
	})
	if err != nil {
		t.Fatalf("got %+v, %v", turn.AgentSteps, err)
	}
	verify.Equal(t, turn.Reply().Content, answer)
	verify.Equal(t, streamed, answer)
	verify.Equal(t, len(turn.AgentSteps), 1)
	verify.Equal(t, turn.AgentSteps[0].Input, "Japan currency")
	if !strings.Contains(turn.Prompt().Text(), "Action: Search\nAction Input: Japan currency") {
		t.Fatalf("got %+v, %v", turn.AgentSteps, err)
	}
}

func TestAStructuredAgentThatAlwaysSearchesAnswersInItsLastStep(t *testing.T) {
	roles := memtest.Offline().Roles(model.CacheOnly)
	roles.Replier = typist(`{"thought": "", "needs_search": true, "search_keywords": "Sam", "final_answer": "You are Sam."}`)
	turn, err := policy.New(memtest.Settings("agent", "true")).Ask(t.Context(), roles, "Who am I?", func(memory.Partial) {})
	if err != nil || turn.Reply().Content != "You are Sam." || len(turn.AgentSteps) != 4 {
		t.Errorf("got %+v, %v", turn.AgentSteps, err)
	}
}

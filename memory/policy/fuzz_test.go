package policy_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// parrot plays every role by writing one output, which it streams in two halves.
type parrot string

func (p parrot) Reply(_ context.Context, _ memory.Prompt, progress func(string)) (memory.Completion, error) {
	progress(strings.ToValidUTF8(string(p[:len(p)/2]), ""))
	return memory.Completion{Text: string(p)}, nil
}

func (p parrot) Write(context.Context, memory.WriteRequest) (memory.Completion, error) {
	return memory.Completion{Text: string(p), Truncated: len(p)%2 == 0}, nil
}

// Whatever a model writes, each parser of ours leaves a turn with a reply, valid text, and a summary and notes within their caps.
func FuzzModelOutput(f *testing.F) {
	for _, output := range []string{
		"```json\n{\"answer\": \"a \\u00e9 \\\"b\\\"\", \"summary\": \"Ana\nis 7.\"}\n```",
		`{"answer": "\ud83d`,
		"Thought: t\nAction: Search\nAction Input: Peru",
		"Final Answer: yes\nObservation: no", "1. **Ana**: is 7\nUser:\n- a\n- b\nOutput: NONE.", "AI: hi\nHuman: ho",
	} {
		f.Add(output)
	}
	kinds := [][]string{
		{"strategy", "inline-summary", "k", "0"},
		{"strategy", "summary", "agent", "true", "entities", "true"},
		{"strategy", "entity", "format", "text"},
	}
	f.Fuzz(func(t *testing.T, output string) {
		if !utf8.ValidString(output) {
			return // a provider's JSON decodes to valid text
		}
		for _, kind := range kinds {
			roles := memtest.Offline().Roles(model.MayCall)
			roles.Replier, roles.Writer = parrot(output), parrot(output)
			m := policy.New(memtest.Settings(append(kind, "summary_limit", "12", "note_limit", "6")...))
			turn, err := m.Ask(t.Context(), roles, "I met Ana.", func(p memory.Partial) { p.Text() })
			if err != nil {
				if _, explained := errors.AsType[memory.ModelError](err); !explained {
					t.Fatal(err)
				}
				continue
			}
			m = turn.UpdateMemory(t.Context(), roles).After
			overCap := func(e policy.Entity) bool { return m.Settings.Encoding.Count(e.Versions[0].Text) > 6 }
			if reply := turn.Reply().Content; strings.TrimSpace(reply) == "" || !utf8.ValidString(reply+m.Preview().Text()) ||
				m.SummaryTokens() > 12 ||
				slices.ContainsFunc(policy.Entities(m), overCap) {
				t.Fatalf("%v: the reply is %q, the summary %q and the notes %v", kind, reply, m.Summary.Text, policy.Entities(m))
			}
		}
	})
}

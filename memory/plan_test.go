package memory_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// A step may do more than move the window's start: here one keeps the task and drops what follows it,
// one shortens every result, and one clears all but the last.
func TestAPlanKeepsTheTaskAndShortensAResultBeforeItClearsIt(t *testing.T) {
	messages := []*conversation.Message{conversation.NewMessage(conversation.User, "Mend the fault.")}
	for _, id := range []string{"a", "b", "c"} {
		call := conversation.ToolCall{ID: id, Name: "read", Arguments: "{}"}
		messages = append(messages, conversation.NewCallMessage("", call), conversation.NewResultMessage(id, "read", "File "+id+strings.Repeat(" and more", 50)))
	}
	transcript := conversation.Transcript{}.Append(append(messages, conversation.NewMessage(conversation.Assistant, "Done."))...)
	shorten := &conversation.Rewrite{Key: "shorten", Apply: func(m *conversation.Message) (string, bool) { return m.Content[:6], true }}
	clearing := &conversation.Rewrite{Key: "clear", Clears: true, Apply: func(m *conversation.Message) (string, bool) { return "Was " + m.Content, true }}

	m := policy.New(memtest.Settings("strategy", "buffer", "instructions", ""))
	m.Steps = []*memory.Step{{Shape: func(p memory.Prompt) memory.Plan {
		end := len(p.Memory.Transcript)
		return p.Plan.Dropping(1, max(1, end-4), memory.Forgotten).Rewriting(0, end, shorten).Rewriting(0, end-1, clearing)
	}}}
	var got []string
	m.Record(t.Context(), memory.Roles{}, transcript, func(p memory.Prompt) {
		texts, counted, laidOut := []string{}, 0, p.Layout().Framing
		for _, sent := range p.Messages() {
			texts = append(texts, cmp.Or(sent.Content, "call"))
		}
		for piece := range p.Pieces() {
			counted += piece.Tokens
		}
		for _, run := range p.Layout().Runs {
			laidOut += run.Block.Tokens
			for i := run.From; i < run.To; i++ {
				laidOut += p.BlockAt(i, run).Tokens
			}
		}
		if total := p.Parts.Total(); counted != total || laidOut != total {
			t.Errorf("the parts have %d tokens, the pieces %d and the layout %d", total, counted, laidOut)
		}
		got = append(got, fmt.Sprint(strings.Join(texts, " | "), " ", p.Cleared(0), " ", p.Plan.Place(1), " ", p.HoldsInput()))
	})
	want := []string{
		"Mend the fault. [] window true",
		"Mend the fault. | call | File a [] window true",
		"Mend the fault. | call | Was File a | call | File b [2] window true",
		"Mend the fault. | call | Was File b | call | File c [4] forgotten true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

package join_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/formats/join"
	"memplay/memory/formats/recording"
	"memplay/memory/memtest"
)

func record(t *rapid.T, log *join.Log, call join.Call) *recording.Recording {
	call.Digest = join.Digest(call.Conversation, call.Messages)
	id, err := log.Add(call)
	if err != nil {
		t.Fatal(err)
	}
	return log.Recording(id)
}

func texts(messages []memory.ChatMessage) (all []string) {
	for _, m := range messages {
		all = append(all, fmt.Sprint(m.Role, " ", m.Content, m.Calls()))
	}
	return all
}

// app is one conversation of an application that sends a window, and clears old results.
type app struct {
	name string
	said []memory.ChatMessage
}

func (a *app) prompt(t *rapid.T) []memory.ChatMessage {
	lastAnswer := len(a.said) - 2
	start := rapid.IntRange(0, max(0, lastAnswer)).Draw(t, "start")
	sent := append([]memory.ChatMessage{{Role: memory.System, Content: "Help."}}, a.said[start:]...)
	for i := range sent[:len(sent)-1] {
		if sent[i].Role == memory.Tool && rapid.Bool().Draw(t, "clears") {
			sent[i].Content = "[cleared]"
		}
	}
	return sent
}

func TestWindowsSideBySideAreRecoveredWhole(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		log := join.NewLog()
		apps := []*app{{}, {}, {name: "named"}}
		for step := range rapid.IntRange(1, 40).Draw(t, "steps") {
			a := rapid.SampledFrom(apps).Draw(t, "app")
			next := memory.NewMessage(memory.User, rapid.SampledFrom([]string{"Yes", "No", "Hello"}).Draw(t, "input"))
			if n := len(a.said); n > 0 && a.said[n-1].ToolCalls != nil {
				next = memory.NewResultMessage(a.said[n-1].Calls()[0].ID, "look", fmt.Sprint("result ", step))
			}
			a.said = append(a.said, next.Chat())
			answer := memory.NewMessage(memory.Assistant, fmt.Sprint("answer ", step, " here"))
			if rapid.Bool().Draw(t, "calls") {
				answer = memory.NewCallMessage("", memory.ToolCall{ID: fmt.Sprint("call_", step), Name: "look", Arguments: "{}"})
			}
			call := join.Call{Messages: a.prompt(t), Answer: answer.Chat(), Conversation: a.name}
			a.said = append(a.said, call.Answer)
			got := record(t, log, call)
			if !slices.Equal(texts(got.Transcript.Messages()), texts(a.said)) {
				t.Fatalf("sent %q\nand got %q\nwant %q", texts(call.Messages), texts(got.Transcript.Messages()), texts(a.said))
			}
		}
	})
}

// Calls that make no sense may be joined in any way, but each must be kept as it was sent, for good.
func TestAnyCallIsKeptAsItWasSent(t *testing.T) {
	anyMessage := rapid.SampledFrom([]memory.ChatMessage{
		{Role: memory.System, Content: "Help."}, {Role: memory.User, Content: "Hello there"}, {Role: memory.User, Content: "Summarise it"},
		{Role: memory.User, Content: "Context. Hello there"}, memory.NewResultMessage("1", "look", "found").Chat(),
		{Role: memory.Assistant, Content: "Good morning"}, {Role: memory.Assistant, Content: "OK"},
		memory.NewCallMessage("", memory.ToolCall{ID: "1", Name: "look"}).Chat(),
	})
	anyAnswer := anyMessage.Filter(func(m memory.ChatMessage) bool { return m.Role == memory.Assistant })
	sameRole := func(a, b memory.ChatMessage) bool { return a.Role == b.Role }
	memtest.Check(t, func(t *rapid.T) {
		log := join.NewLog()
		sent := map[string][]string{}
		for number := range rapid.IntRange(1, 25).Draw(t, "calls") {
			call := join.Call{
				Messages: slices.CompactFunc(rapid.SliceOfN(anyMessage, 1, 6).Draw(t, "messages"), sameRole), Answer: anyAnswer.Draw(t, "answer"),
				Conversation: rapid.SampledFrom([]string{"", "named"}).Draw(t, "name"), IsRetry: rapid.Bool().Draw(t, "retry"),
			}
			// Inputs with only system messages between them are joined, so those are left out here.
			for i := len(call.Messages) - 2; i > 0; i-- {
				if call.Messages[i].Role == memory.System && sameRole(call.Messages[i-1], call.Messages[i+1]) {
					call.Messages = slices.Delete(call.Messages, i, i+2)
				}
			}
			call.ResponseID = fmt.Sprint(number)
			got := record(t, log, call)
			sent[call.ResponseID] = texts(call.Messages)
			for _, kept := range got.Calls {
				if have := texts(memory.Transcript(got.Whole(kept).Messages).Messages()); !slices.Equal(have, sent[kept.ResponseID]) {
					t.Fatalf("a call sent %q\nand is kept as %q", sent[kept.ResponseID], have)
				}
			}
			for m := memory.New(memory.DefaultSettings().Recorded()); m.Transcript.Turns() < got.Transcript.Turns(); {
				m = m.Record(t.Context(), memory.Roles{}, got.Transcript).After
			}
		}
	})
}

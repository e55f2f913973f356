package join_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats/join"
	"memplay/memory/formats/recording"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func record(t *rapid.T, log *join.Log, call join.Call) *recording.Recording {
	call.Digest = join.Digest(call.Conversation, call.Messages)
	id, err := log.Add(call)
	if err != nil {
		t.Fatal(err)
	}
	return log.Recording(id)
}

func texts(messages []conversation.ChatMessage) (all []string) {
	for _, m := range messages {
		all = append(all, fmt.Sprint(m.Role, " ", m.Content, m.Calls()))
	}
	return all
}

// app is one conversation of an application that sends a window, and clears old results.
type app struct {
	name string
	said []conversation.ChatMessage
}

func (a *app) prompt(t *rapid.T) []conversation.ChatMessage {
	lastAnswer := len(a.said) - 2
	start := rapid.IntRange(0, max(0, lastAnswer)).Draw(t, "start")
	sent := append([]conversation.ChatMessage{{Role: conversation.System, Content: "Help."}}, a.said[start:]...)
	for i := range sent[:len(sent)-1] {
		if sent[i].Role == conversation.Tool && rapid.Bool().Draw(t, "clears") {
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
			next := conversation.NewMessage(conversation.User, rapid.SampledFrom([]string{"Yes", "No", "Hello"}).Draw(t, "input"))
			if n := len(a.said); n > 0 && a.said[n-1].ToolCalls != nil {
				next = conversation.NewResultMessage(a.said[n-1].Calls()[0].ID, "look", fmt.Sprint("result ", step))
			}
			a.said = append(a.said, next.Chat())
			answer := conversation.NewMessage(conversation.Assistant, fmt.Sprint("answer ", step, " here"))
			if rapid.Bool().Draw(t, "calls") {
				answer = conversation.NewCallMessage("", conversation.ToolCall{ID: fmt.Sprint("call_", step), Name: "look", Arguments: "{}"})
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
	anyMessage := rapid.SampledFrom([]conversation.ChatMessage{
		{Role: conversation.System, Content: "Help."}, {Role: conversation.User, Content: "Hello there"}, {Role: conversation.User, Content: "Summarise it"},
		{Role: conversation.User, Content: "Context. Hello there"}, conversation.NewResultMessage("1", "look", "found").Chat(),
		{Role: conversation.Assistant, Content: "Good morning"}, {Role: conversation.Assistant, Content: "OK"},
		conversation.NewCallMessage("", conversation.ToolCall{ID: "1", Name: "look"}).Chat(),
	})
	anyAnswer := anyMessage.Filter(func(m conversation.ChatMessage) bool { return m.Role == conversation.Assistant })
	sameRole := func(a, b conversation.ChatMessage) bool { return a.Role == b.Role }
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
				if call.Messages[i].Role == conversation.System && sameRole(call.Messages[i-1], call.Messages[i+1]) {
					call.Messages = slices.Delete(call.Messages, i, i+2)
				}
			}
			call.ResponseID = fmt.Sprint(number)
			got := record(t, log, call)
			sent[call.ResponseID] = texts(call.Messages)
			for _, kept := range got.Calls {
				if have := texts(conversation.Transcript(got.Whole(kept).Messages).Messages()); !slices.Equal(have, sent[kept.ResponseID]) {
					t.Fatalf("a call sent %q\nand is kept as %q", sent[kept.ResponseID], have)
				}
			}
			for m := policy.New(policy.Recorded(policy.Defaults())); m.Transcript.Turns() < got.Transcript.Turns(); {
				m = m.Record(t.Context(), memory.Roles{}, got.Transcript, nil).After
			}
		}
	})
}

package policy_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func ask(m memory.Memory, input string) memory.Prompt {
	return m.PromptFor(context.Background(), memtest.Offline().Roles(model.CacheOnly).Retriever, conversation.NewMessage(conversation.User, input))
}

// Stored turns are drawn again with these labels, so this text must not change.
func TestPromptFormats(t *testing.T) {
	transcript := []string{"I am Ines.", "Hello.", "Go on.", "Very well.", "And then?", ""}
	settings := []string{"instructions", "Be brief.", "limit", "21"}

	got := ask(memtest.Replay(memtest.Settings(settings...), transcript...), "Who am I?").Messages()
	want := []conversation.ChatMessage{
		{
			Role: conversation.System,
			Content: "Be brief.\n\nSummary of the conversation so far:\nUser: I am Ines.\n\n" +
				"Your last message before the ones that follow:\nVery well.",
		},
		{Role: conversation.User, Content: "And then?"},
		{Role: conversation.Assistant, Content: "(empty)"},
		{Role: conversation.User, Content: "Who am I?"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("chat format:\n got %q\nwant %q", got, want)
	}

	got = ask(memtest.Replay(memtest.Settings(append(settings, "format", "text")...), transcript...), "Who am I?").Messages()
	want = []conversation.ChatMessage{{Role: conversation.User, Content: "System: Be brief.\n\n" +
		"Summary of the conversation so far:\nUser: I am Ines.\n" +
		"AI: Very well.\nHuman: And then?\nAI: (empty)\nHuman: Who am I?\nAI:"}}
	if !slices.Equal(got, want) {
		t.Errorf("text format:\n got %q\nwant %q", got, want)
	}
}

func TestOneMessageCostsWhatOpenAIDocuments(t *testing.T) {
	for counting, want := range map[string]int{"chat": 9, "chat-0301": 10} {
		m := policy.New(memtest.Settings("instructions", "", "counting", counting))
		if got := ask(m, "hello world").Parts.Total(); got != want {
			t.Errorf("%s: %d tokens, want %d", counting, got, want)
		}
	}
}

func TestTheNewMessageIsSentWhateverTheLimit(t *testing.T) {
	long := strings.Repeat("word ", 500)
	messages := ask(memtest.Replay(memtest.Settings("strategy", "token", "limit", "50"), "Hi", long), long).Messages()
	if len(messages) != 2 || messages[1].Content != long {
		t.Errorf("got %d messages", len(messages))
	}
}

func TestPartsAddUpToWhatIsSent(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.OneOf(memtest.AnyText, rapid.Just("")), 0, 16).Draw(t, "messages")
		m := memtest.Replay(memtest.AnySettings.Draw(t, "settings"), texts...)
		p, s := ask(m, memtest.AnyText.Draw(t, "input")), m.Settings

		byPart := map[memory.Part]int{}
		for piece := range p.Pieces() {
			byPart[piece.Part] += piece.Tokens
		}
		for _, part := range policy.PartOrder {
			if byPart[part] != p.Parts.Of(part) {
				t.Fatalf("%s: its pieces have %d tokens, its total says %d", part, byPart[part], p.Parts.Of(part))
			}
		}

		envelope, sent := 4, 3
		switch {
		case s.Counting == memory.CountChat0301:
			envelope = 5
		case s.Counting == memory.CountPlain && s.Format == memory.FormatText:
			envelope, sent = 0, 0
		}
		for _, message := range p.Messages() {
			sent += s.Encoding.Count(message.Content) + envelope
		}
		if sent != p.Parts.Total() {
			t.Fatalf("counted afresh it is %d tokens, but its parts add up to %d:\n%s", sent, p.Parts.Total(), p.Text())
		}
	})
}

package command

import (
	"fmt"
	"strings"
	"testing"

	"memplay/memory/conversation"
	"memplay/memory/memtest/verify"
)

// messagesIn reads "u:Hi|a:Hello", where "c:ID" is a call and "t:ID text" its result.
func messagesIn(text string) (t conversation.Transcript) {
	for written := range strings.SplitSeq(text, "|") {
		switch id, result, _ := strings.Cut(written[2:], " "); written[0] {
		case 'c':
			t = append(t, conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "look", Arguments: "{}"}))
		case 't':
			t = append(t, conversation.NewResultMessage(id, "look", result))
		default:
			role := map[byte]conversation.Role{'s': conversation.System, 'u': conversation.User, 'a': conversation.Assistant}[written[0]]
			t = append(t, conversation.NewMessage(role, written[2:]))
		}
	}
	return t
}

func TestAnAnswerIsMatchedToWhatWasSaid(t *testing.T) {
	const said = "u:Yes|c:1|t:1 a long result|a:Done|u:Yes"
	for sent, want := range map[string]string{
		said:                                 "kept 0-5",
		"u:Yes":                              "kept 4-5",
		"s:Summary|a:Done|u:Yes":             "added, kept 3-5",
		"u:Yes|c:1|t:1 cleared|a:Done|u:Yes": "kept 0-2, rewrote 2, kept 3-5",
		"u:Yes|a:Done|u:Context first. Yes":  "kept 0-1, kept 3-4, rewrote 4",
		"u:Yes|a:Something else|u:Yes":       "kept 0-1, added, kept 4-5",
	} {
		history := messagesIn(said)
		prompt := conversation.SentPrompt{At: len(history), Stretches: newMatcher().stretches(history, messagesIn(sent).Messages())}
		var got []string
		for _, s := range prompt.Stretches {
			switch {
			case s.Text == nil:
				got = append(got, fmt.Sprintf("kept %d-%d", s.From, s.To))
			case s.From < s.To:
				got = append(got, fmt.Sprint("rewrote ", s.From))
			default:
				got = append(got, "added")
			}
		}
		verify.Equal(t, strings.Join(got, ", "), want)
		verify.Equal(t, conversation.Transcript(prompt.Messages(history)).Messages(), messagesIn(sent).Messages())
	}
}

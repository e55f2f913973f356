package policy_test

import (
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// Once counted, a message is never read again: emptying it changes no figure.
func TestEachMessageIsCountedOnce(t *testing.T) {
	var transcript conversation.Transcript
	for range 500 {
		transcript = transcript.Append(conversation.NewMessage(conversation.User, "a question of some length"), conversation.NewMessage(conversation.Assistant, "an answer"))
	}
	s := policy.Defaults()
	s.Strategy, s.Limit = "token", 16000
	whole := policy.New(s).Rebuild(t.Context(), memory.Roles{}, transcript, nil).WindowTokens()

	for _, m := range transcript {
		m.Content = "x"
	}
	s.Limit = whole - 1
	if m := policy.New(s).Rebuild(t.Context(), memory.Roles{}, transcript, nil); whole != 500*15+3 || m.WindowTokens() != whole-9 {
		t.Errorf("the whole chat is %d tokens, and the window at a lower limit %d", whole, m.WindowTokens())
	}
}

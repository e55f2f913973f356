package memory

import "testing"

// Once counted, a message is never read again: emptying it changes no figure.
func TestEachMessageIsCountedOnce(t *testing.T) {
	var transcript Transcript
	for range 500 {
		transcript = transcript.Append(NewMessage(User, "a question of some length"), NewMessage(Assistant, "an answer"))
	}
	s := DefaultSettings()
	s.Strategy, s.Limit = "token", 16000
	whole := New(s).Rebuild(t.Context(), transcript, nil, nil).WindowTokens()

	for _, m := range transcript {
		m.Content = "x"
	}
	s.Limit = whole - 1
	if m := New(s).Rebuild(t.Context(), transcript, nil, nil); whole != 500*15+3 || m.WindowTokens() != whole-9 {
		t.Errorf("the whole chat is %d tokens, and the window at a lower limit %d", whole, m.WindowTokens())
	}
}

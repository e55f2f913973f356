package transcript

import (
	"slices"

	"memplay/memory"
)

// tracedHistory rebuilds a conversation from calls that each repeat some of it, or all, or none.
type tracedHistory struct {
	messages   []message
	identities []string
	// lastInput is the index of the first message that the latest call added.
	lastInput int
	// firstSent is the index at which the latest call's history started, and noted is that of the last answer which says so.
	firstSent, noted int
	// takenBack has the calls of the answers that were replaced.
	takenBack []memory.ReportedCall
	// replaced counts the messages that a retry or an edit took back, and unrelated the calls whose history fitted nowhere.
	replaced, unrelated int
}

func identitiesOf(messages []message) []string {
	identities := make([]string, len(messages))
	for i, m := range messages {
		identities[i] = m.identity()
	}
	return identities
}

// takeInput adds what is new in the messages that a call sent. A bare text is always new.
func (h *tracedHistory) takeInput(sent []message, isText bool) {
	if len(sent) == 0 {
		return
	}
	identities, known := identitiesOf(sent), 0
	if !isText {
		known = h.rewindFor(identities)
	}
	if known == 0 && len(h.messages) > 0 && slices.ContainsFunc(sent, func(m message) bool { return m.role == memory.Assistant }) {
		h.unrelated++
	}
	h.lastInput = len(h.messages)
	h.messages, h.identities = append(h.messages, sent[known:]...), append(h.identities, identities[known:]...)
}

// rewindFor returns how many of a call's messages the history has.
// If the call is a retry or an edit, it first takes back what that replaces.
func (h *tracedHistory) rewindFor(sent []string) (known int) {
	if overlap := h.overlapWith(sent); overlap > 0 {
		h.firstSent = len(h.messages) - overlap
		return overlap
	}
	// The call may repeat the start, and then differ. An input alone is a retry only of the latest call, since people repeat themselves.
	common := h.commonStart(sent)
	endsLater := len(h.identities) > 0 && slices.Contains(sent[common:], h.identities[len(h.identities)-1])
	if isRetry := common > 1 || common == 1 && h.lastInput == 0; isRetry && (!endsLater || common > h.lastInput) {
		sentAgain := map[string]bool{}
		for _, identity := range sent[common:] {
			sentAgain[identity] = true
		}
		for _, identity := range h.identities[common:] {
			if !sentAgain[identity] {
				h.replaced++
			}
		}
		for _, m := range h.messages[common:] {
			h.takenBack = append(h.takenBack, m.call)
		}
		h.messages, h.identities, h.firstSent = h.messages[:common], h.identities[:common], 0
		return common
	}
	// It may also have a summary before the last message, or other text in place of old results.
	for i, identity := range slices.Backward(sent) {
		if len(h.identities) > 0 && identity == h.identities[len(h.identities)-1] && i < len(sent)-1 {
			return i + 1
		}
	}
	return 0
}

// commonStart counts the messages at the start of the history that some others start with too.
func (h *tracedHistory) commonStart(identities []string) (n int) {
	for n < min(len(identities), len(h.identities)) && identities[n] == h.identities[n] {
		n++
	}
	return n
}

// looksBack reports whether a call repeats the start of the history and stops short of its end, as a retry or a summariser does.
func (h *tracedHistory) looksBack(sent []message) bool {
	common := h.commonStart(identitiesOf(sent))
	return common > 1 && common < len(h.identities) && len(sent) <= len(h.identities) && len(sent)-common <= 1
}

// overlapWith is the length of the longest ending of the history with which some messages start.
func (h *tracedHistory) overlapWith(identities []string) int {
	for n := min(len(identities), len(h.identities)); n > 0; n-- {
		if slices.Equal(h.identities[len(h.identities)-n:], identities[:n]) {
			return n
		}
	}
	return 0
}

// takeOutput adds an answer, which some frameworks log with the whole history before it.
func (h *tracedHistory) takeOutput(answered []message) {
	identities, known := identitiesOf(answered), 0
	if len(answered) > 1 && len(h.identities) > 0 {
		for i, identity := range identities {
			if identity == h.identities[len(h.identities)-1] {
				known = i + 1
			}
		}
	}
	if known < len(answered) && h.firstSent != h.noted {
		answered[known].shortening, h.noted = &memory.Shortening{From: h.firstSent}, h.firstSent
	}
	h.messages, h.identities = append(h.messages, answered[known:]...), append(h.identities, identities[known:]...)
}

package inspection

import (
	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// PromptBefore is the prompt of the request before a turn's request n. turnAt gives a turn by its number.
func PromptBefore(turnAt func(int) *memory.Turn, turn, n int) (before memory.Prompt, found bool) {
	switch t := turnAt(turn); {
	case n > 1:
		return t.RequestPrompt(t.Request(n - 1)), true
	case turn > 1:
		return turnAt(turn - 1).Prompt(), true
	}
	return before, false
}

// NewlyCleared counts the results that a turn's request n is the first to clear.
func NewlyCleared(turnAt func(int) *memory.Turn, turn, n int) int {
	t := turnAt(turn)
	if t.Request(n).Parts.Of(memory.PartCleared) == 0 {
		return 0
	}
	before, _ := PromptBefore(turnAt, turn, n)
	return len(t.RequestPrompt(t.Request(n)).Cleared(before.ClearedEnd()))
}

// Remarks says what is notable about a turn's request n.
func Remarks(turnAt func(int) *memory.Turn, turn, n int) []string {
	t := turnAt(turn)
	if t.Unanswered {
		return []string{"This turn has no recorded reply, so no request was made and it costs nothing."}
	}
	r := t.Request(n)
	remarks := policy.Remarks(*t, r)
	if cleared := NewlyCleared(turnAt, turn, n); cleared > 0 && !t.After.Settings.IsVerbatim() { // its own panel says so
		remarks = append(remarks, "This request clears "+prose.Count(cleared, "more tool result")+
			" than the one before. A provider's cache cannot serve the prompt from there on.")
	}
	if r.Parts.Of(memory.PartCalls)+r.Parts.Of(memory.PartResults)+r.Parts.Of(memory.PartCleared) > 0 {
		messages := t.RequestPrompt(r).Messages()
		if !r.Call.Recorded() && !t.After.Settings.IsRecorded() {
			messages = conversation.UnpairedToolsAsText(messages) // as they were really sent
		}
		remarks = append(remarks, conversation.FindToolFaults(messages).Sentences()...)
	}
	return remarks
}

// ShortenedResult is a tool's result, and what one request sent in its place.
type ShortenedResult struct {
	Original, Sent *conversation.Message
	Encoding       tokens.Encoding
}

// ResultAt finds the result with an index in a request's prompt or, at the end of a turn, in the next prompt.
func (s Subject) ResultAt(at lab.Moment, index int) (ShortenedResult, error) {
	prompt := s.At(at.Turn).Preview()
	if at.Request > 0 {
		turn := s.Timeline.Turn(at.Turn)
		prompt = turn.RequestPrompt(turn.Request(at.Request))
	}
	if index < 0 || index >= len(prompt.Memory.Transcript) || prompt.AsSent(index) == nil {
		return ShortenedResult{}, memory.InputError("that prompt has no such result; reload the page")
	}
	return ShortenedResult{Original: prompt.Memory.Transcript[index], Sent: prompt.AsSent(index), Encoding: prompt.Memory.Settings.Encoding}, nil
}

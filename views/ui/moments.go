package ui

import (
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
)

// AfterTurn names the end of a turn, or the present for 0.
func AfterTurn(turn int) string {
	if turn == 0 {
		return "now"
	}
	return "after turn " + prose.Number(turn)
}

// RequestNumberIn takes any number that is out of range for the last request.
func RequestNumberIn(t *memory.Turn, n int) int {
	if last := max(1, len(t.MadeRequests())); n < 1 || n > last {
		return last
	}
	return n
}

// RequestsOf lists every request of a chat that uses tools, with any last turn that has none. It is nil for other chats.
func RequestsOf(c *chat.Chat) (all []lab.Moment) {
	if !c.Memory.Transcript.UsesTools() {
		return nil
	}
	for i, t := range c.History {
		for n := range max(1, len(t.MadeRequests())) {
			all = append(all, lab.Moment{Turn: i + 1, Request: n + 1})
		}
	}
	return all
}

// MomentName names a request, or the end of a turn.
func MomentName(at lab.Moment) string {
	if at.Request == 0 {
		return AfterTurn(at.Turn)
	}
	return "at turn " + prose.Number(at.Turn) + ", request " + prose.Number(at.Request)
}

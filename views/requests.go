package views

import (
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

// requestNumber is that of the request on show within its turn, from 1.
func (p Playground) requestNumber() int { return requestNumberIn(p.turn(), p.View.Request) }

// requestNumberIn takes any number that is out of range for the last request.
func requestNumberIn(t *memory.Turn, n int) int {
	if last := max(1, len(t.MadeRequests())); n < 1 || n > last {
		return last
	}
	return n
}

func (p Playground) request() memory.Request { return p.turn().Request(p.View.Request) }

// requestURL leads to a request's prompt.
func (p Playground) requestURL(at lab.Moment) string {
	view := View{Turn: at.Turn, Request: at.Request, Tab: p.View.Tab}
	if view.Tab == TabNext {
		view.Tab = TabSent
	}
	return p.path(view.query())
}

// requestsOf lists every request of a chat that uses tools, with any last turn that has none. It is nil for other chats.
func requestsOf(c *chat.Chat) (all []lab.Moment) {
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

// promptBefore is the prompt of the request before a turn's request n. turnAt gives a turn by its number.
func promptBefore(turnAt func(int) *memory.Turn, turn, n int) (before memory.Prompt, found bool) {
	switch t := turnAt(turn); {
	case n > 1:
		return t.RequestPrompt(t.Request(n - 1)), true
	case turn > 1:
		return turnAt(turn - 1).Prompt(), true
	}
	return before, false
}

func (p Playground) turnAt(n int) *memory.Turn { return p.Chat.History[n-1] }

// newlyCleared counts the results that a turn's request n is the first to clear.
func newlyCleared(turnAt func(int) *memory.Turn, turn, n int) int {
	t := turnAt(turn)
	if t.Request(n).Parts.Of(memory.PartCleared) == 0 {
		return 0
	}
	before, _ := promptBefore(turnAt, turn, n)
	return len(t.RequestPrompt(t.Request(n)).Cleared(before.ClearedEnd()))
}

// requestRemarks says what is notable about a turn's request n.
func requestRemarks(turnAt func(int) *memory.Turn, turn, n int) []string {
	t := turnAt(turn)
	if t.Unanswered {
		return []string{"This turn has no recorded reply, so no request was made and it costs nothing."}
	}
	r := t.Request(n)
	remarks := policy.Remarks(*t, r)
	if cleared := newlyCleared(turnAt, turn, n); cleared > 0 && !t.After.Settings.IsRecorded() { // its own panel says so
		remarks = append(remarks, "This request clears "+count(cleared, "more tool result")+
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

func (p Playground) remarks() []string {
	if p.showsNext() {
		return nil
	}
	return requestRemarks(p.turnAt, p.turnNumber(), p.requestNumber())
}

func momentName(at lab.Moment) string {
	if at.Request == 0 {
		return afterTurn(at.Turn)
	}
	return "at turn " + number(at.Turn) + ", request " + number(at.Request)
}

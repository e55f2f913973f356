package views

import (
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/lab/inspection"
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

func (p Playground) turnAt(n int) *memory.Turn { return p.Chat.History[n-1] }

func (p Playground) remarks() []string {
	if p.showsNext() {
		return nil
	}
	return inspection.Remarks(p.turnAt, p.turnNumber(), p.requestNumber())
}

func momentName(at lab.Moment) string {
	if at.Request == 0 {
		return afterTurn(at.Turn)
	}
	return "at turn " + number(at.Turn) + ", request " + number(at.Request)
}

package playground

import (
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/inspection"
	"memplay/views/ui"
)

// requestNumber is that of the request on show within its turn, from 1.
func (p Playground) requestNumber() int { return ui.RequestNumberIn(p.turn(), p.View.Request) }

func (p Playground) request() memory.Request { return p.turn().Request(p.View.Request) }

// requestURL leads to a request's prompt.
func (p Playground) requestURL(at lab.Moment) string {
	view := ui.View{Turn: at.Turn, Request: at.Request, Tab: p.View.Tab}
	if view.Tab == ui.TabNext {
		view.Tab = ui.TabSent
	}
	return p.path(view.Query())
}

func (p Playground) turnAt(n int) *memory.Turn { return p.Chat.History[n-1] }

func (p Playground) remarks() []string {
	if p.showsNext() {
		return nil
	}
	return inspection.Remarks(p.turnAt, p.turnNumber(), p.requestNumber())
}

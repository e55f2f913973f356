package playground

import (
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/inspection"
	"memplay/memory/lab/presetmatch"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/memory/workshop/lessons"
	"memplay/views/facts"
	"memplay/views/prompts"
	"memplay/views/ui"
	"memplay/views/watching"
)

// Playground is everything that the page is drawn from.
type Playground struct {
	Chat     *chat.Chat
	Models   *model.Catalog
	Example  *formats.Scenario
	View     ui.View
	Timeline lab.Timeline
	Bar      ui.Bar
	// Guide is nil unless the chat is a lesson's.
	Guide *lessons.Guide
	// Following is true for the presenter's chat as the room sees it, in which nothing can be changed.
	Following  bool
	Presenting Presenting
	// Busy makes the page look again shortly, for a turn that it did not start.
	Busy bool
	// Prices are the person's and the server's. They are read only for the bill, or if there is a backlog.
	Prices cost.Prices
	// Backlog is the calls that Catch up would make.
	Backlog model.Expected
	// MayConnect is true if the person may add models to the server.
	MayConnect bool
	// Warnings are about the chat's models and its next prompt.
	Warnings []string
	// Watch and Policy are for a watched chat.
	Watch  watching.Status
	Policy presetmatch.Report

	// Facts maps the tracked facts, if there are any. FactsKept is how many of them the memory on show holds.
	Facts     inspection.Grid
	FactsKept int
	// CacheUse is nil unless the chat calls tools, and the request on show has an estimate.
	CacheUse *cost.Request
	// Losses are those of the prompts that an application sent, if those are on show.
	Losses inspection.RecordedLosses
}

// past reports whether a turn is being shown as it was then.
func (p Playground) past() bool { return p.View.Turn > 0 && p.View.Turn <= len(p.Chat.History) }

// changeable reports whether what is on show is the present state of the person's own chat.
func (p Playground) changeable() bool { return !p.past() && !p.Following }

func (p Playground) scripts() []string {
	if p.Following {
		return []string{"panels", "guide"}
	}
	if p.Chat.Watched() {
		return []string{"panels", "selection", "rebuild"}
	}
	return []string{"composer", "panels", "selection", "guide", "rebuild"}
}

// turn is the turn on show, or nil in an empty chat.
func (p Playground) turn() *memory.Turn {
	if p.past() {
		return p.Chat.History[p.View.Turn-1]
	}
	return p.Chat.Last()
}

// Memory is the state on show.
func (p Playground) Memory() memory.Memory {
	if p.past() {
		return p.turn().After
	}
	return p.Chat.Memory
}

func (p Playground) turnNumber() int { return p.Memory().Transcript.Turns() }

// path is the address of something that belongs to the chat.
func (p Playground) path(rest string) string { return ui.ChatURL(p.Chat.ID) + rest }

func (p Playground) url() string { return p.path(p.View.Query()) }

// turnURL leads to a turn, or to the present if turn is 0.
func (p Playground) turnURL(turn int) string {
	return p.path(ui.View{Turn: turn, Tab: p.View.Tab}.Query())
}

func (p Playground) tabURL(tab ui.Tab) string {
	p.View.Tab = tab
	return p.url()
}

// lessonChangesSettings reports whether any update may bring new settings, so that the panels must bring the drawer too.
func (p Playground) lessonChangesSettings() bool { return p.Guide != nil && !p.Following }

// afterTurnNote says when the memory panels are from, if the prompt on show may have had other memory than they do. Otherwise it is empty.
func (p Playground) afterTurnNote() string {
	if !p.past() || len(p.turn().Requests) < 2 && p.turn().LastRequest().State == p.turn().Before.State {
		return ""
	}
	return " · " + ui.AfterTurn(p.turnNumber())
}

// memoryInBrief names the first of the panels that show memory, for a screen on which they stand below the chat.
func (p Playground) memoryInBrief() string {
	if p.showsAcross() {
		return "memory across chats"
	}
	if m := p.Memory(); m.SummarizedCount() > 0 {
		return "the summary of " + prose.Count(m.SummarizedCount(), "message")
	}
	return "what memory holds"
}

// whenPast names the turn on show, unless that is the present.
func (p Playground) whenPast() string {
	if !p.past() {
		return ""
	}
	return " " + ui.AfterTurn(p.turnNumber())
}

// RequestOnShow is the one whose prompt the page has. If that is the next prompt, its Request is 0.
func (p Playground) RequestOnShow() lab.Moment {
	if p.showsNext() {
		return lab.Moment{Turn: p.View.Turn}
	}
	return lab.Moment{Turn: p.turnNumber(), Request: p.requestNumber()}
}

// RecordedOnShow returns the first turn that the page lists and the request on show, if that is one that an application made.
func (p Playground) RecordedOnShow() (firstTurn int, at lab.Moment, isRecorded bool) {
	if !p.showsUsersOwn() {
		return 0, at, false
	}
	return p.hiddenTurns() + 1, lab.Moment{Turn: p.turnNumber(), Request: p.requestNumber()}, true
}

func (p Playground) promptStyle() prompts.Style {
	return prompts.Style{
		Chips: p.tab() == ui.TabTokens, CacheBreak: p.changesOfRequest().CacheBreak,
		ResultURL: facts.ResultURL(inspection.Subject{Chat: p.Chat}, p.RequestOnShow()),
	}
}

// showsSummary leaves an empty one out if the room is better spent on memory across chats.
func (p Playground) showsSummary() bool {
	m := p.Memory()
	if p.showsAcross() {
		return m.Summarizes() && (hasSummary(m) || m.PendingCount() > 0)
	}
	return m.Summarizes() || !policy.Recalls(m) && !policy.TakesNotes(m)
}

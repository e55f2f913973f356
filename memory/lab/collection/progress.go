package collection

import (
	"sync"

	"memplay/memory/chat"
	"memplay/memory/text/prose"
)

// Progress is how far some work has come.
type Progress struct {
	// Done of Total replays are finished. There is one for each of so many Conversations and each choice of settings.
	Done, Total, Conversations int
	// Calls to real models have been made.
	Calls int
}

func (p Progress) String() string {
	if p.Conversations == 1 {
		return prose.Number(p.Done) + " of " + prose.Count(p.Total, "setting") + " tried"
	}
	text := prose.Number(p.Done*p.Conversations/max(1, p.Total)) + " of " + prose.Count(p.Conversations, "conversation") + " replayed"
	if settings := p.Total / max(1, p.Conversations); settings > 1 { // a search has several rounds
		text += " with " + prose.Count(settings, "setting")
	}
	return text
}

// sharedProgress is the progress of several workers.
type sharedProgress struct {
	mu     sync.Mutex
	now    Progress
	report func(Progress)
}

// startProgress takes the number of settings, and of the replays that are done already.
func (c *Collection) startProgress(settings, done int) *sharedProgress {
	conversations := len(c.Survey.Listed)
	p := &sharedProgress{now: Progress{Done: done, Total: settings * conversations, Conversations: conversations}, report: c.Report}
	if p.report == nil {
		p.report = func(Progress) {}
	}
	p.report(p.now)
	return p
}

func (p *sharedProgress) spent(chat.LabCall) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now.Calls++
	p.report(p.now)
}

// finish counts a replay, and runs take while no other worker does.
func (p *sharedProgress) finish(take func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	take()
	p.now.Done++
	p.report(p.now)
}

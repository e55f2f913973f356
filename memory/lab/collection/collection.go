// Package collection runs the lab's work on many conversations: sweeps, checks, and requests that are sent again.
// It reads them one after another and keeps only figures, so that their number hardly adds to the memory that it takes.
package collection

import (
	"cmp"
	"context"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// Conversation is one of a collection.
type Conversation struct {
	// Name says where it is, as in traffic.jsonl#3.
	Name string
	*formats.Scenario
	// ChatID is empty unless the conversation is a chat, which then has its cached answers and its bill.
	ChatID string
	// Fault says why it cannot be read, or is nil.
	Fault error
}

// Source gives visit every conversation, in the same order each time, and ends at visit's first error.
type Source func(visit func(Conversation) error) error

// readable leaves out those that have a fault.
func (s Source) readable(visit func(Conversation) error) error {
	return s(func(c Conversation) error {
		if c.Fault == nil {
			return visit(c)
		}
		return nil
	})
}

// Collection is some conversations, with the way to replay them.
type Collection struct {
	Source Source
	Survey Survey
	// Client reaches the models. If it has no Owner, each conversation has its own cached answers, as when it is replayed alone.
	Client model.Client
	// Scheduler may be nil.
	Scheduler memory.Scheduler
	// Prices decide as which model a reply is priced if none is named.
	Prices cost.Prices
	// NeedsOnly judges each conversation by its needs, even if it has probes of its own.
	NeedsOnly bool
	// Alone is true for one conversation that is being tuned, which is judged as a chat is.
	Alone bool
	// KeepsInstructions and KeepsSchemas let those of the settings win over each conversation's own.
	KeepsInstructions, KeepsSchemas bool
	// Report, which may be nil, is called at the start of some work, after each replay and after each call to a real model.
	// It is never called concurrently.
	Report func(Progress)

	// billOf is nil for files, which have no bill.
	billOf func(Conversation) bill
}

// bill is told of each call to a real model twice: before it is sent, and when it has ended.
type bill interface {
	Begin(context.Context, memory.Call) error
	Add(context.Context, ...chat.LabCall) error
	Finish(context.Context) error
}

// SettingsFor returns s with a conversation's instructions and tools, as a replay of that conversation alone would have them.
func (c *Collection) SettingsFor(one *formats.Scenario, s memory.Settings) memory.Settings {
	own := one.Settings(s)
	if !c.KeepsInstructions {
		s.Instructions = own.Instructions
	}
	if !c.KeepsSchemas {
		s.ToolSchemas = own.ToolSchemas
	}
	return s
}

// Probes returns what a conversation is judged by: its own probes, or else its needs.
// Only if no conversation has either does each get suggested facts.
func (c *Collection) Probes(one *formats.Scenario, s memory.Settings) []formats.Probe {
	switch {
	case c.Alone && !c.NeedsOnly:
		probes, _ := lab.ProbesToJudge(one.Transcript, one.Probes, c.SettingsFor(one, s))
		return probes
	case c.Suggests():
		return lab.Suggest(one.Transcript)
	case len(one.Probes) > 0 && !c.NeedsOnly:
		return one.Probes
	}
	return lab.Needs(one.Transcript, c.SettingsFor(one, s))
}

// Suggests reports whether every probe is a suggested fact.
func (c *Collection) Suggests() bool {
	return !c.NeedsOnly && !c.Survey.HasProbes && !c.Survey.HasNeeds
}

// OfNeeds reports whether every probe is a need.
func (c *Collection) OfNeeds() bool {
	suggestsToo := c.Alone && c.Survey.ToolCalls == 0
	return c.NeedsOnly || c.Survey.HasNeeds && !c.Survey.HasProbes && !suggestsToo
}

// SuggestedNotice is what to say if Suggests is true.
const SuggestedNotice = "There are no probes and no needs, so facts are suggested from the messages and looked for after the last turn."

func (c *Collection) clientFor(one Conversation) model.Client {
	client := c.Client
	client.Name = cmp.Or(one.ChatID, one.Name)
	client.Owner = cmp.Or(client.Owner, chat.Ref{ID: one.ChatID}.String(), lab.CacheOwner(one.Transcript))
	return client
}

// replayer holds the conversation at a position with its facts under the settings' instructions.
func (c *Collection) replayer(one Conversation, position int, s memory.Settings) *lab.Replayer {
	replayer := lab.NewReplayer(one.Transcript, c.Probes(one.Scenario, s), c.clientFor(one))
	replayer.Recording = one.Recorded(memory.Settings{})
	replayer.Traffic, replayer.Position = c.Survey.traffic, position
	replayer.Edit, replayer.Scheduler, replayer.DefaultModel = one.Edit, c.Scheduler, c.Prices.DefaultModel()
	return replayer
}

// Forecast is the most calls to real models that replays of every conversation with all these settings would make.
func (c *Collection) Forecast(ctx context.Context, all ...memory.Settings) (calls model.Expected, err error) {
	if !lab.CallsRealModels(all...) {
		return calls, nil
	}
	position := 0
	err = c.Source.readable(func(one Conversation) error {
		var own []memory.Settings
		for _, s := range all {
			own = append(own, c.SettingsFor(one.Scenario, s))
		}
		more, err := c.replayer(one, position, all[0]).Forecast(ctx, own...)
		position++
		calls = calls.Plus(more)
		return err
	})
	return calls, err
}

// Package experiment runs the lab's work for the pages and for the command line. It says how many calls to real models
// the work needs, makes no more than were confirmed, reports its progress, and bills what it made even if it is stopped.
package experiment

import (
	"context"
	"errors"
	"math"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/transcript"
)

// Experiment is the lab's work on one conversation with its facts. Its methods run one at a time, and stop when their context ends.
type Experiment struct {
	replayer *lab.Replayer
	cache    *Cache
	key      conversationKey
	answers  answerStore
	sources  []int // of a file's messages
	// addToBill is nil for a file, which has no bill.
	addToBill func(context.Context, []chat.LabCall) error
}

// OnChat returns an experiment that shares a chat's cached answers and its bill. The chat stays free for turns meanwhile.
func OnChat(chats *chat.Service, c *chat.Chat, probes []transcript.Probe, cache *Cache) *Experiment {
	client := chats.Client(c)
	e := newExperiment(c.Memory.Transcript, probes, c.Edit(), client, cache)
	e.replayer.Scheduler = chats.Scheduler()
	e.answers = answerStore{cache: client.Cache, owner: client.Owner}
	e.addToBill = func(ctx context.Context, calls []chat.LabCall) error { return chats.AddToBill(ctx, c.ID, calls) }
	return e
}

// OnFile returns an experiment on a conversation that is not stored.
func OnFile(file *transcript.Scenario, probes []transcript.Probe, client model.Client) *Experiment {
	client.Owner = lab.CacheOwner(file.Transcript)
	e := newExperiment(file.Transcript, probes, file.Edit, client, NewCache())
	e.sources = file.Sources
	return e
}

func newExperiment(t memory.Transcript, probes []transcript.Probe, edit *memory.Edit, client model.Client, cache *Cache) *Experiment {
	replayer := lab.NewReplayer(t, probes, client)
	replayer.Edit = edit
	return &Experiment{replayer: replayer, cache: cache, key: keyOf(client.Owner, replayer)}
}

// TimelineOf gives a chat's memory after each turn, as it was then.
func TimelineOf(chats *chat.Service, c *chat.Chat) lab.Timeline {
	retriever, lock := chats.Retriever(c)
	return lab.Timeline{
		Transcript: c.Memory.Transcript,
		After:      func(turn int) memory.Memory { return c.History[turn-1].After },
		Turn:       func(turn int) *memory.Turn { return c.History[turn-1] },
		Retriever:  retriever,
		Lock:       lock,
	}
}

// Facts are what the probes look for.
func (e *Experiment) Facts() []*lab.Fact { return e.replayer.Facts }

// Terms say what a sweep may spend, and who hears of it. The zero value spends nothing and reports nothing.
type Terms struct {
	// Confirmed is the most calls to real models that the user has agreed to.
	Confirmed int
	// Report, which may be nil, is called at the start, after each call and after each step. It is never called concurrently.
	Report func(Progress)
}

// AnyNumber confirms however many calls the work needs.
const AnyNumber = math.MaxInt

// Progress is how far the work has come.
type Progress struct {
	// Calls to real models have been made, of at most MostCalls.
	Calls, MostCalls int
	// Done of Total steps are finished. A step is a setting of a sweep, a turn of a replay or a question.
	Done, Total int
}

// perform runs work, which calls stepDone after each step. It then bills the calls that were made, however the work ended.
func (e *Experiment) perform(ctx context.Context, onProgress func(Progress), progress Progress, work func(stepDone func()) error) error {
	report := func() {
		if onProgress != nil {
			onProgress(progress)
		}
	}
	var calls []chat.LabCall
	e.replayer.Spent = func(call lab.Spend) {
		calls = append(calls, chat.LabCall(call))
		progress.Calls++
		report()
	}
	defer func() { e.replayer.Spent = nil }()

	report()
	err := work(func() {
		progress.Done++
		report()
	})
	if e.addToBill != nil {
		err = errors.Join(err, e.addToBill(ctx, calls))
	}
	return err
}

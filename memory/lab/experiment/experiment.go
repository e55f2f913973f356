// Package experiment runs the lab's work for the pages and for the command line. It says how many calls to real models
// the work needs, makes no more than were confirmed, reports its progress, and bills what it made even if it is stopped.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"math"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// Experiment is the lab's work on one conversation with its facts. Its methods run one at a time, and stop when their context ends.
type Experiment struct {
	replayer *lab.Replayer
	cache    *Cache
	key      lab.ReplayerKey
	answers  answerStore
	// bill is nil for a file, which has none.
	bill *chat.LabBill
}

// OnChat returns an experiment that shares a chat's cached answers and its bill. The chat stays free for turns meanwhile.
func OnChat(chats *chat.Service, c *chat.Chat, probes []formats.Probe, prices cost.Prices, cache *Cache) *Experiment {
	client, bill := chats.Client(c), chats.LabBill(c.ID)
	client.BeforeCall = bill.Begin
	e := newExperiment(c.Recorded(), probes, c.Edit(), client, prices, cache)
	e.replayer.Scheduler = chats.Scheduler()
	e.answers = answerStore{cache: client.Cache, owner: client.Owner}
	e.bill = &bill
	return e
}

// OnFile returns an experiment on a conversation that is not stored.
func OnFile(file *formats.Scenario, base memory.Settings, prices cost.Prices, client model.Client) *Experiment {
	client.Owner = lab.CacheOwner(file.Transcript)
	return newExperiment(file.Recorded(base), file.Probes, file.Edit, client, prices, NewCache())
}

func newExperiment(
	r cost.Recording, probes []formats.Probe, edit *memory.Edit, client model.Client, prices cost.Prices, cache *Cache,
) *Experiment {
	replayer := lab.NewReplayer(r.Transcript, probes, client)
	replayer.Recording, replayer.Edit, replayer.DefaultModel = r, edit, prices.DefaultModel()
	return &Experiment{replayer: replayer, cache: cache, key: replayer.Key()}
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

// Key is the same for experiments whose replays come to the same.
func (e *Experiment) Key() lab.ReplayerKey { return e.key }

// Facts are what the probes look for.
func (e *Experiment) Facts() []*lab.Fact { return e.replayer.Facts }

// Terms say what some replays may spend, and who hears of it. The zero value spends nothing and reports nothing.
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
	// Done of Total steps are finished. A step is a lane, a turn of a replay or a question.
	Done, Total int
}

// perform runs work, which calls stepDone after each step. It bills each call as it ends.
func (e *Experiment) perform(ctx context.Context, onProgress func(Progress), progress Progress, work func(stepDone func()) error) error {
	report := func() {
		if onProgress != nil {
			onProgress(progress)
		}
	}
	var notBilled error
	e.replayer.Spent = func(call chat.LabCall) {
		if e.bill != nil {
			notBilled = cmp.Or(notBilled, e.bill.Add(ctx, call))
		}
		progress.Calls++
		report()
	}
	defer func() { e.replayer.Spent = nil }()

	report()
	err := work(func() {
		progress.Done++
		report()
	})
	if e.bill != nil && progress.Calls > 0 {
		notBilled = cmp.Or(notBilled, e.bill.Finish(ctx))
	}
	return errors.Join(err, notBilled)
}

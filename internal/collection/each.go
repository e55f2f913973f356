package collection

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"memplay/memory"
	"memplay/memory/lab"
)

// job is one readable conversation that is being worked on.
type job struct {
	Conversation
	// position counts the readable conversations from 0.
	position int
	replayer *lab.Replayer
}

// each runs work on every readable conversation, several at a time unless the settings call a real model.
// It gives each outcome to take, one at a time and in no fixed order. The first error ends it.
func each[T any](
	ctx context.Context,
	c *Collection,
	all []memory.Settings,
	work func(context.Context, job) (T, error),
	take func(job, T),
) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	if lab.CallsRealModels(all...) {
		workers.SetLimit(1)
	}
	progress := c.startProgress()
	readable := 0
	readErr := c.Source.readable(func(conversation Conversation) error {
		if readable == len(c.Survey.Listed) {
			return errChanged
		}
		j := job{Conversation: conversation, position: readable}
		readable++
		workers.Go(func() error {
			var billErr error
			j.replayer = c.Replayer(j.Conversation, all[0])
			j.replayer.Spent = func(call lab.Spend) {
				progress.spent(call)
				if j.ChatID != "" {
					billErr = cmp.Or(billErr, c.addToBill(ctx, j.ChatID, call))
				}
			}
			outcome, err := work(ctx, j)
			if err := cmp.Or(err, billErr); err != nil {
				return fmt.Errorf("%s: %w", j.Name, err)
			}
			progress.finish(func() { take(j, outcome) })
			return nil
		})
		return ctx.Err()
	})
	if readErr == nil && readable < len(c.Survey.Listed) {
		readErr = errChanged
	}
	return cmp.Or(workers.Wait(), readErr)
}

const errChanged = memory.InputError("the files changed while they were being read; run again, on a copy if they are still being written")

// sharedProgress is the progress of several workers.
type sharedProgress struct {
	mu     sync.Mutex
	now    Progress
	report func(Progress)
}

func (c *Collection) startProgress() *sharedProgress {
	p := &sharedProgress{now: Progress{Total: len(c.Survey.Listed)}, report: c.Report}
	if p.report == nil {
		p.report = func(Progress) {}
	}
	p.report(p.now)
	return p
}

func (p *sharedProgress) spent(s lab.Spend) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now.Calls++
	p.now.Tokens += s.Call.Tokens()
	p.report(p.now)
}

// finish counts a conversation, and runs take while no other worker does.
func (p *sharedProgress) finish(take func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	take()
	p.now.Done++
	p.report(p.now)
}

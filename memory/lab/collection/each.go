package collection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
)

// job is one readable conversation that is being worked on.
type job struct {
	Conversation
	// position counts the readable conversations from 0.
	position int
	// replayer is made when it is first asked for, since finding the needs takes time.
	replayer func() *lab.Replayer
}

// workersFor is 1 if the settings call a real model, so that each replay finds what the ones before have cached.
func workersFor(all []memory.Settings) int {
	if lab.CallsRealModels(all...) {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

// each runs work on every readable conversation, several at a time and in no fixed order. The first error ends it.
func (c *Collection) each(ctx context.Context, all []memory.Settings, progress *sharedProgress, work func(context.Context, job) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(workersFor(all))
	readable := 0
	readErr := c.Source.readable(func(conversation Conversation) error {
		if readable == len(c.Survey.Listed) {
			return errChanged
		}
		j := job{Conversation: conversation, position: readable}
		readable++
		workers.Go(func() error {
			var (
				billErr error
				paidOn  bill
			)
			j.replayer = sync.OnceValue(func() *lab.Replayer {
				replayer := c.replayer(j.Conversation, j.position, all[0])
				replayer.Spent = progress.spent
				if c.billOf != nil {
					own := c.billOf(j.Conversation)
					replayer.Client.BeforeCall = own.Begin
					replayer.Spent = func(call chat.LabCall) {
						progress.spent(call)
						paidOn = own
						billErr = cmp.Or(billErr, own.Add(ctx, call))
					}
				}
				return replayer
			})
			err := work(ctx, j)
			if paidOn != nil {
				billErr = cmp.Or(billErr, paidOn.Finish(ctx))
			}
			return c.naming(j, cmp.Or(err, billErr))
		})
		return ctx.Err()
	})
	if readErr == nil && readable < len(c.Survey.Listed) {
		readErr = errChanged
	}
	return cmp.Or(workers.Wait(), readErr)
}

// naming says which of several conversations an error is about. err may be nil.
func (c *Collection) naming(j job, err error) error {
	if _, isNamed := errors.AsType[memory.CommandError](err); err == nil || isNamed || len(c.Survey.Listed) == 1 {
		return err
	}
	return fmt.Errorf("%s: %w", j.Name, err)
}

const errChanged = memory.InputError("the files changed while they were being read; run again, on a copy if they are still being written")

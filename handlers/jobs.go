package handlers

import (
	"context"
	"crypto/rand"
	"sync"

	"memplay/memory/chat"
)

// jobs knows the streams that are running, so that another request can stop one.
type jobs struct {
	mu      sync.Mutex
	running map[string]job
}

type job struct {
	chat chat.Ref
	stop context.CancelFunc
}

func (j *jobs) start(ctx context.Context, on chat.Ref) (jobCtx context.Context, id string, end func()) {
	jobCtx, stop := context.WithCancel(ctx)
	id = rand.Text()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.running == nil {
		j.running = map[string]job{}
	}
	j.running[id] = job{chat: on, stop: stop}
	return jobCtx, id, func() { j.stop(id, on.Owner) }
}

func (j *jobs) stop(id, owner string) (running bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	found, running := j.running[id]
	running = running && found.chat.Owner == owner
	if running {
		found.stop()
		delete(j.running, id)
	}
	return running
}

func (j *jobs) stopParticipants() { j.stopEach(func(each job) bool { return each.chat.Owner != "" }) }

func (j *jobs) stopEach(matches func(job) bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, each := range j.running {
		if matches(each) {
			each.stop()
		}
	}
}

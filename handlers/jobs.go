package handlers

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"memplay/memory/chat"
	"memplay/memory/shelf"

	"github.com/labstack/echo/v4"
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
	j.running[id] = job{on, stop}
	return jobCtx, id, func() { j.stop(id, on.Owner) }
}

func (j *jobs) stop(id, owner string) (running bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	found, running := j.running[id]
	if running = running && found.chat.Owner == owner; running {
		found.stop()
		delete(j.running, id)
	}
	return running
}

func (j *jobs) stopChat(on chat.Ref) { j.stopEach(func(each job) bool { return each.chat == on }) }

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

// Stop cancels one of the person's jobs. Its own stream then reports how it ended.
func (h *Handlers) Stop(c echo.Context) error {
	if id := c.Param("job"); !h.jobs.stop(id, h.chats.Ref("").Owner) && h.seat != nil && len(id) < 64 {
		if _, err := h.lastStopped().Revise(h.ctx, func(job *string) error { *job = id; return nil }); err != nil {
			return err
		}
	}
	return c.NoContent(http.StatusNoContent)
}

// lastStopped carries a stop to a job on another server of the same workshop.
func (h *Handlers) lastStopped() shelf.Doc[string] {
	return chat.PersonalDoc[string](h.chats, "stopped")
}

// watchForStop ends a job whose stop has reached another server.
func (h *Handlers) watchForStop(ctx context.Context, id string, stop func()) {
	for pause(ctx, 400*time.Millisecond) == nil {
		if stopped, _ := h.lastStopped().Read(ctx); stopped == id { // after a failure it looks again
			stop()
		}
	}
}

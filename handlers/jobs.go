package handlers

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"

	"memplay/memory/chat"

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

func (j *jobs) stop(id, owner string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if found, ok := j.running[id]; ok && found.chat.Owner == owner {
		found.stop()
		delete(j.running, id)
	}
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
	h.jobs.stop(c.Param("job"), h.chats.Ref("").Owner)
	return c.NoContent(http.StatusNoContent)
}

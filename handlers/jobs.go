package handlers

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"
)

// jobs knows the streams that are running, so that another request can stop one.
type jobs struct {
	mu      sync.Mutex
	running map[string]job
}

type job struct {
	chat string
	stop context.CancelFunc
}

func (j *jobs) start(ctx context.Context, chat string) (jobCtx context.Context, id string, end func()) {
	jobCtx, stop := context.WithCancel(ctx)
	id = rand.Text()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.running == nil {
		j.running = map[string]job{}
	}
	j.running[id] = job{chat, stop}
	return jobCtx, id, func() { j.stop(id) }
}

func (j *jobs) stop(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if found, ok := j.running[id]; ok {
		found.stop()
		delete(j.running, id)
	}
}

func (j *jobs) stopChat(chat string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, each := range j.running {
		if each.chat == chat {
			each.stop()
		}
	}
}

// Stop cancels a job. Its own stream then reports how it ended.
func (h *Handlers) Stop(c echo.Context) error {
	h.jobs.stop(c.Param("job"))
	return c.NoContent(http.StatusNoContent)
}

package handlers

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/views"
)

// stream sends a job's updates to the page as server-sent events.
// A failed write needs no handling: the request's context ends with the connection.
type stream struct {
	handlers *Handlers
	response *echo.Response
	view     views.View
}

// runJob streams work that the user can stop. If it fails, the page offers to submit retryForm again.
func (h *Handlers) runJob(c echo.Context, view views.View, retryForm string, work func(context.Context, *stream) error) error {
	ctx, id, end := h.jobs.start(c.Request().Context(), chatID(c))
	defer end()
	c.Response().Header().Set(echo.HeaderContentType, "text/event-stream")
	c.Response().Header().Set("X-Accel-Buffering", "no")
	c.Response().WriteHeader(http.StatusOK)

	s := &stream{h, c.Response(), view}
	s.send(views.Started(id))
	outcome := views.Working("")
	if err := work(ctx, s); err != nil && !errors.Is(err, context.Canceled) {
		_, message := describe(err)
		outcome = views.Failed(message, retryForm)
	}
	if now, err := h.chats.Get(context.WithoutCancel(ctx), chatID(c)); err == nil {
		s.show(now, outcome)
	} else {
		s.send(outcome)
	}
	s.signal("ended")
	return nil
}

// show brings the panels up to date.
func (s *stream) show(c *chat.Chat, also ...templ.Component) {
	s.send(append(also, views.Panels(s.handlers.playground(c, s.view)))...)
}

// An event's data ends at either kind of line break.
var eventData = strings.NewReplacer("\n", "\ndata: ", "\r", "&#13;")

func (s *stream) send(components ...templ.Component) {
	var html strings.Builder
	if err := templ.Join(components...).Render(context.Background(), &html); err != nil {
		slog.Error("an update could not be drawn", "error", err)
		return
	}
	s.write("data: " + eventData.Replace(html.String()))
}

// signal fires a DOM event on the form that started the job.
func (s *stream) signal(event string) { s.write("event: " + event) }

func (s *stream) write(event string) {
	_, _ = io.WriteString(s.response, event+"\n\n")
	s.response.Flush()
}

package handlers

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/memory/workshop/room"
	"memplay/views/playground"
	"memplay/views/ui"
)

// stream sends a job's updates to the page as server-sent events.
// A failed write needs no handling: net/http then ends the request's context.
type stream struct {
	request    *Handlers
	response   *echo.Response
	job        string
	view       ui.View // of the playground, if that is the page
	lastUpdate time.Time
}

// startJob turns the response into a stream, for work that the user can stop. end closes it.
func (h *Handlers) startJob(c echo.Context) (ctx context.Context, s *stream, end func()) {
	ctx, id, done := h.jobs.start(c.Request().Context(), h.chats.Ref(chatID(c)))
	if !h.config.SoleServer {
		go h.watchForStop(ctx, stopOrder{Job: id, Chat: chatID(c), At: time.Now()}, done)
	}
	c.Response().Header().Set(echo.HeaderContentType, "text/event-stream")
	c.Response().Header().Set("X-Accel-Buffering", "no")
	c.Response().WriteHeader(http.StatusOK)
	s = &stream{request: h, response: c.Response(), job: id}
	end = func() {
		s.signal("ended")
		done()
	}
	showQueue := func(ahead int) { s.send(ui.Queued(ahead)) }
	return room.WithWaiting(ctx, showQueue), s, end
}

// runJob streams work on the playground. If it fails, the page offers to submit retryForm again.
func (h *Handlers) runJob(c echo.Context, view ui.View, retryForm string, work func(context.Context, *stream) error) error {
	ctx, s, end := h.startJob(c)
	defer end()
	s.view = view
	s.send(playground.Started(s.job))
	outcome := playground.Working("")
	err := work(ctx, s)
	if message := failureMessage(err); message != "" {
		_, outOfBudget := errors.AsType[model.BudgetError](err)
		outcome = playground.Failed(message, retryForm, outOfBudget, chatID(c))
	}
	s.showLatest(chatID(c), outcome)
	return nil
}

// showLatest sends a job's outcome, with the panels of its chat if that can still be read.
func (s *stream) showLatest(id string, outcome templ.Component) {
	if now, err := s.request.chats.Get(s.request.ctx, id); err == nil {
		s.show(now, outcome)
	} else {
		s.send(outcome)
	}
}

// failureMessage returns the message for a job's error. It is empty if there was none, or if the job was stopped.
func failureMessage(err error) (message string) {
	if err != nil && !errors.Is(err, context.Canceled) {
		_, message = describe(err)
	}
	return message
}

// ended returns what replaces a job's progress once it is over. If a budget ran out, that says what still works.
func (h *Handlers) ended(c echo.Context, slot string, err error) templ.Component {
	allowance := ui.AllowanceChanged(h.bar())
	if refusal, spent := errors.AsType[model.BudgetError](err); spent {
		return templ.Join(playground.OutOfBudget(slot, refusal.Error(), chatID(c)), allowance)
	}
	return templ.Join(ui.Ended(slot, failureMessage(err)), allowance)
}

// due reports whether progressInterval has passed since the last update, and if so starts the next interval.
// It spaces out updates that may come faster than anyone reads.
func (s *stream) due() bool {
	if time.Since(s.lastUpdate) < progressInterval {
		return false
	}
	s.lastUpdate = time.Now()
	return true
}

const progressInterval = 200 * time.Millisecond

func (s *stream) progress(slot, text string, done, total int) {
	s.send(ui.Progressing(slot, ui.Progress{Job: s.job, Text: text, Done: done, Total: total}))
}

// show brings the panels up to date.
func (s *stream) show(c *chat.Chat, also ...templ.Component) {
	s.send(append(also, playground.Panels(s.request.showAndShare(c, s.view)))...)
}

// An event's data ends at either kind of line break.
var eventData = strings.NewReplacer("\n", "\ndata: ", "\r", "&#13;")

func (s *stream) send(components ...templ.Component) {
	html := templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	if err := templ.Join(components...).Render(context.Background(), html); err != nil {
		slog.Error("an update could not be drawn", "error", err)
		return
	}
	s.write("data: " + eventData.Replace(html.String()))
}

// signal fires a DOM event on the form that started the job.
func (s *stream) signal(event string) { s.write("event: " + event) }

// writeTime is how long a browser may leave an event unread.
// A browser that has lost its network would otherwise keep its chat locked, and its slot for model calls.
const writeTime = 5 * time.Second

func (s *stream) write(event string) {
	_ = http.NewResponseController(s.response.Writer).SetWriteDeadline(time.Now().Add(writeTime)) // a test's recorder has no deadline
	_, _ = io.WriteString(s.response, event+"\n\n")
	s.response.Flush()
}

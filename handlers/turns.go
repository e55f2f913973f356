package handlers

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/views/playground"
	"memplay/views/ui"
)

// Send runs a turn, and streams the reply and then the change of memory.
func (h *Handlers) Send(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	input := values.Get("input")
	if err := memory.CheckInput(input); err != nil {
		return err
	}
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	return h.runJob(c, viewOfSentPrompt(c), "composer", func(ctx context.Context, s *stream) error {
		// A page that shows a past turn returns to the present first.
		if viewOfPage(c).Turn > 0 {
			s.show(current)
		}
		_, err := s.askOnce(ctx, current, values.Get("message_id"), input)
		return err
	})
}

// viewOfSentPrompt turns the page from the next prompt to the one that is being sent.
func viewOfSentPrompt(c echo.Context) ui.View {
	view := viewOfPresent(c)
	if view.Tab == ui.TabNext {
		view.Tab = ui.TabSent
	}
	return view
}

func (s *stream) ask(ctx context.Context, c *chat.Chat, input string) (*chat.Chat, error) {
	return s.askOnce(ctx, c, "", input)
}

func (s *stream) askOnce(ctx context.Context, c *chat.Chat, messageID, input string) (*chat.Chat, error) {
	s.send(playground.Asked(input, model.Label(c.Settings.Model)))
	progress := &turnProgress{stream: s, reply: playground.LiveReply{Input: input, Model: model.Label(c.Settings.Model)}, chat: c}
	progress.share()
	defer progress.stopSharing()
	return s.request.chats.Send(ctx, c.ID, messageID, input, progress)
}

// Stop cancels one of the person's jobs. Its own stream then reports how it ended.
func (h *Handlers) Stop(c echo.Context) error {
	id := c.Param("job")
	stoppedHere := h.jobs.stop(id, h.chats.Ref("").Owner)
	if !stoppedHere && len(id) < 64 {
		if err := h.sendStopOrder(stopOrder{Job: id}); err != nil {
			return err
		}
	}
	return c.NoContent(http.StatusNoContent)
}

// HasMessage tells a page that missed the end of a turn whether its message was stored.
func (h *Handlers) HasMessage(c echo.Context) error {
	stored, err := h.chats.HasMessage(c.Request().Context(), chatID(c), c.Param("message"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		Stored bool `json:"stored"`
	}{Stored: stored})
}

// turnProgress shows a turn as it goes.
type turnProgress struct {
	*stream
	chat  *chat.Chat // as it was before the turn
	reply playground.LiveReply
}

// share lets followers see the reply, should the chat be broadcast.
func (p *turnProgress) share() {
	if p.request.isPresenter() {
		p.request.presenterReplies.set(p.chat, p.reply)
	}
}

func (p *turnProgress) stopSharing() {
	if p.request.isPresenter() {
		p.request.presenterReplies.remove(p.chat)
	}
}

// Each update redraws the whole reply, so they are spaced out.
const redrawInterval = 40 * time.Millisecond

func (p *turnProgress) Replying(partial memory.Partial) {
	stepped := len(partial.Steps) > len(p.reply.Steps)
	if !stepped && time.Since(p.lastUpdate) < redrawInterval {
		return
	}
	if text := partial.Text(); stepped || text != "" {
		p.send(playground.Replying(partial.Steps, text))
		p.lastUpdate = time.Now()
		p.reply.Steps, p.reply.Text = partial.Steps, text
		p.share()
	}
}

func (p *turnProgress) Answered(c *chat.Chat) {
	p.signal("saved")
	p.send(playground.Announce(c.Last().Reply().Content))
	// The built-in summariser is done before anyone could see its messages pending.
	m := c.Memory
	if m.MostUnread() > 0 && m.Settings.Summarizer != memory.Builtin {
		p.show(c, playground.Working("Updating memory with "+m.Settings.Summarizer+"…"))
	}
}

// Undo removes the last turn, and hands its message back.
func (h *Handlers) Undo(c echo.Context) error {
	turn, err := formNumber(c, "turn")
	if err != nil {
		return err
	}
	undone, input, err := h.ifStill(c, chat.Contents).Undo(c.Request().Context(), chatID(c), turn)
	if err != nil {
		return err
	}
	return h.update(c, undone, playground.TakenBack(input))
}

package handlers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/views/playground"
	"memplay/views/ui"
	"memplay/views/workshop"
)

// Lessons lists the course, with how far the person has come.
func (h *Handlers) Lessons(c echo.Context) error {
	progress, err := h.tutor().Progress(c.Request().Context())
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, workshop.LessonsPage(h.bar(), h.config.Course, progress))
}

// OpenLesson leads to the chat of a lesson, which "again" starts afresh.
func (h *Handlers) OpenLesson(c echo.Context) error {
	again := c.FormValue("again") != ""
	if n := h.config.Course.Number(c.Param("lesson")); n > 0 && again {
		if err := h.stopIfAsSeen(c, h.config.Course[n-1].ChatID(), chat.Whole); err != nil {
			return err
		}
	}
	opened, err := h.tutor().Open(c.Request().Context(), c.Param("lesson"), again)
	if err != nil {
		return err
	}
	return redirect(c, ui.ChatURL(opened.ID))
}

// RunStep streams a step of a lesson. The form may bring the learner's guess.
func (h *Handlers) RunStep(c echo.Context) error {
	step, err := formNumber(c, "step")
	if err != nil {
		return err
	}
	var guess *bool
	if yes, err := strconv.ParseBool(c.FormValue("guess")); err == nil {
		guess = &yes
	}
	// The page ends on the prompt that the step's text is about: the one that was sent or, if the step ran no turn, the next one.
	view := ui.View{Tab: ui.TabSent}
	return h.runJob(c, view, "", func(ctx context.Context, s *stream) error {
		err := h.tutor().Run(ctx, chatID(c), step, guess, stepStream{stream: s})
		if now, _ := h.chats.Get(h.ctx, chatID(c)); now != nil && now.Rebuilt() {
			s.view.Tab = ui.TabNext
		}
		return err
	})
}

// stepStream shows a step on the page that started it.
type stepStream struct{ *stream }

// A scripted turn stays long enough to be seen, but a long script does not drag.
const (
	turnPause     = 900 * time.Millisecond
	longestScript = 4 * time.Second
)

func (s stepStream) Played(ctx context.Context, c *chat.Chat, turn, turns int) error {
	s.show(c, playground.Working(fmt.Sprintf("Playing the script: turn %d of %d", turn, turns)))
	return pause(ctx, min(turnPause, longestScript/time.Duration(turns)))
}

func (s stepStream) Ask(ctx context.Context, c *chat.Chat, question string) (*chat.Chat, error) {
	// Two tabs that ask at the same point of the chat name the same message, so it is sent once.
	return s.askOnce(ctx, c, fmt.Sprint("lesson-", c.Revision), question)
}

// NextStep goes on from a step, or ends the lesson if its challenge is met.
func (h *Handlers) NextStep(c echo.Context) error {
	step, err := formNumber(c, "step")
	if err != nil {
		return err
	}
	current, err := h.tutor().Advance(c.Request().Context(), chatID(c), step)
	if err != nil {
		return err
	}
	return h.update(c, current)
}

// ReturnToScript puts a lesson's chat back as the script has it before the learner's step.
func (h *Handlers) ReturnToScript(c echo.Context) error {
	step, err := formNumber(c, "step")
	if err != nil {
		return err
	}
	if err := h.stopIfAsSeen(c, chatID(c), chat.Whole); err != nil {
		return err
	}
	if _, err := h.tutor().ReturnToScript(h.ctx, chatID(c), step); err != nil {
		return err
	}
	return redirect(c, ui.ChatURL(chatID(c)))
}

// RereadStep shows an earlier step. The field "behind" says how many steps before the one that the learner has reached.
func (h *Handlers) RereadStep(c echo.Context) error {
	step, stepErr := formNumber(c, "step")
	behind, behindErr := formNumber(c, "behind")
	if err := cmp.Or(stepErr, behindErr); err != nil {
		return err
	}
	current, err := h.tutor().Reread(c.Request().Context(), chatID(c), step, behind)
	if err != nil {
		return err
	}
	return h.update(c, current)
}

// HideGuide folds the guide away, or brings it back.
func (h *Handlers) HideGuide(c echo.Context) error {
	step, err := formNumber(c, "step")
	if err != nil {
		return err
	}
	current, err := h.tutor().Hide(c.Request().Context(), chatID(c), step, c.FormValue("hidden") == "true")
	if err != nil {
		return err
	}
	return h.update(c, current)
}

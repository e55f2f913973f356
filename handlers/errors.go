package handlers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab/collection"
	"memplay/memory/model"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
	"memplay/views/ui"
)

var statuses = []struct {
	err    error
	status int
}{
	{err: chat.ErrNotFound, status: http.StatusNotFound},
	{err: collection.ErrNotFound, status: http.StatusNotFound},
	{err: lessons.ErrNoLesson, status: http.StatusNotFound},
	{err: room.ErrNoBroadcast, status: http.StatusNotFound},
	{err: room.ErrNotJoined, status: http.StatusUnauthorized},
	{err: room.ErrWrongCode, status: http.StatusForbidden},
	{err: room.ErrTooManyTries, status: http.StatusTooManyRequests},
	{err: chat.ErrExists, status: http.StatusConflict},
	{err: chat.ErrConflict, status: http.StatusConflict},
	{err: memory.ErrTooLarge, status: http.StatusRequestEntityTooLarge},
	{err: formats.ErrTooLarge, status: http.StatusRequestEntityTooLarge},
}

// describe returns an error's HTTP status and a message that is safe to show. It logs an unexpected error.
func describe(err error) (status int, message string) {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = memory.ErrTooLarge
	}
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			return known.status, err.Error()
		}
	}
	if _, ok := errors.AsType[memory.LimitError](err); ok {
		return http.StatusRequestEntityTooLarge, err.Error()
	}
	if _, ok := errors.AsType[memory.InputError](err); ok {
		return http.StatusBadRequest, err.Error()
	}
	if stale, ok := errors.AsType[chat.StaleError](err); ok {
		return http.StatusConflict, stale.Error()
	}
	if failure, ok := errors.AsType[chat.StoreError](err); ok {
		slog.Error("the database failed", "error", err)
		return http.StatusServiceUnavailable, failure.Error()
	}
	if refusal, ok := errors.AsType[model.BudgetError](err); ok {
		return http.StatusTooManyRequests, refusal.Error()
	}
	if failure, ok := errors.AsType[memory.ModelError](err); ok {
		return http.StatusBadGateway, failure.Error()
	}
	if failure, ok := errors.AsType[memory.CommandError](err); ok {
		return http.StatusBadGateway, failure.Error()
	}
	if errors.Is(err, echo.ErrNotFound) {
		return http.StatusNotFound, "there is nothing at this address"
	}
	if errors.Is(err, echo.ErrMethodNotAllowed) {
		return http.StatusMethodNotAllowed, "this address does not take that method; the Allow header lists those that it does"
	}
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		return refusal.Code, fmt.Sprint(refusal.Message)
	}
	if errors.Is(err, context.Canceled) {
		return http.StatusServiceUnavailable, "the request was stopped before it finished"
	}
	slog.Error("a request failed", "error", err)
	return http.StatusInternalServerError, "something went wrong in memplay, and its log has the cause; what was saved before is safe"
}

type errorJSON struct {
	Error         string            `json:"error"`
	Conversations []formats.Listing `json:"conversations,omitempty"`
}

// Error answers a failed request in the form that its sender can use: JSON, a toast or a page.
func Error(err error, c echo.Context) {
	status, message := describe(err)
	switch {
	case c.Response().Committed:
		return
	case wantsJSON(c):
		err = c.JSON(status, errorJSON{Error: message})
	case fromHTMX(c):
		if _, stale := errors.AsType[chat.StaleError](err); stale {
			c.Response().Header().Set("HX-Trigger", "revised")
			message += "; it now shows the chat as it is"
		}
		err = render(c, status, ui.Toast(message))
	default:
		err = render(c, status, ui.ErrorPage(http.StatusText(status), message))
	}
	if err != nil {
		slog.Debug("an error could not be sent", "error", err)
	}
}

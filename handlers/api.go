package handlers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

type sessionJSON struct {
	ID           string                     `json:"id"`
	Title        string                     `json:"title"`
	Settings     memory.Settings            `json:"settings"`
	Messages     []conversation.ChatMessage `json:"messages"`
	Memory       lab.MemoryJSON             `json:"memory"`
	PendingCalls int                        `json:"pending_calls"`
	Warning      string                     `json:"warning,omitempty"`
	Probes       []formats.Probe            `json:"probes,omitempty"`
	Notices      []string                   `json:"notices,omitempty"`
	Watched      bool                       `json:"watched,omitempty"`
}

func sessionOf(c *chat.Chat) sessionJSON {
	// Report the summariser as it was chosen, which may be empty. Otherwise sending these settings back would fix it to the current model.
	settings := *c.Memory.Settings
	settings.Summarizer = c.Settings.Summarizer
	return sessionJSON{
		ID:           c.ID,
		Title:        c.Title,
		Settings:     settings,
		Messages:     c.Memory.Transcript.Messages(),
		Memory:       lab.ReportMemory(c.Memory).WithSaved(c.Memory, nil),
		PendingCalls: c.PendingCalls(),
		Probes:       c.Probes,
		Watched:      c.Watched(),
	}
}

const maxTTL = 10 * 365 * 24 * 60 * 60

// CreateSession serves POST /api/sessions.
func (h *Handlers) CreateSession(c echo.Context) error {
	var body struct {
		ID       string          `json:"id"`
		TTL      int             `json:"ttl"`
		Settings json.RawMessage `json:"settings"`
	}
	if err := bind(c, &body); err != nil {
		return err
	}
	if body.TTL < 0 || body.TTL > maxTTL {
		return memory.Invalid("ttl must be from 0 to %d seconds (ten years), not %d", maxTTL, body.TTL)
	}
	settings := h.chats.Defaults()
	if err := changeSettings(&settings, body.Settings); err != nil {
		return err
	}
	created, err := h.chats.Create(c.Request().Context(), body.ID, time.Duration(body.TTL)*time.Second, settings)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, sessionOf(created))
}

// GetSession serves GET /api/sessions/ID.
func (h *Handlers) GetSession(c echo.Context) error {
	h.catchUpWithWatcher(c)
	found, err := h.chat(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, sessionOf(found))
}

// PatchSession serves PATCH /api/sessions/ID.
func (h *Handlers) PatchSession(c echo.Context) error {
	var body struct {
		Settings json.RawMessage `json:"settings"`
		Confirm  bool            `json:"confirm"`
	}
	if err := bind(c, &body); err != nil {
		return err
	}
	ctx := c.Request().Context()
	changed, err := h.chats.Configure(ctx, chatID(c), func(s *memory.Settings) error { return changeSettings(s, body.Settings) })
	if err != nil {
		return err
	}
	if !body.Confirm {
		return c.JSON(http.StatusOK, sessionOf(changed))
	}
	// The settings have changed whatever comes of the calls, so a failure is only a warning.
	_, failure := h.chats.CatchUp(ctx, changed.ID, func(*chat.Chat, int, int) {})
	if changed, err = h.chats.Get(ctx, changed.ID); err != nil {
		return err
	}
	out := sessionOf(changed)
	if failure != nil {
		_, out.Warning = describe(failure)
	}
	return c.JSON(http.StatusOK, out)
}

// DeleteSession serves DELETE /api/sessions/ID.
func (h *Handlers) DeleteSession(c echo.Context) error {
	h.catchUpWithWatcher(c)
	h.stopChat(chatID(c))
	if err := h.chats.Delete(c.Request().Context(), chatID(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// PostTurn serves POST /api/sessions/ID/turns.
func (h *Handlers) PostTurn(c echo.Context) error {
	var body struct {
		Input     string `json:"input"`
		MessageID string `json:"message_id"`
	}
	if err := bind(c, &body); err != nil {
		return err
	}
	after, err := h.chats.Send(c.Request().Context(), chatID(c), body.MessageID, body.Input, chat.Quiet{})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, lab.ReportTurn(*cmp.Or(after.TurnOf(body.MessageID), after.Last()), true, nil))
}

// Health serves GET /healthz.
func (a *App) Health(c echo.Context) error {
	if err := a.config.Chats.Ping(c.Request().Context()); err != nil {
		_, message := describe(err)
		return echo.NewHTTPError(http.StatusServiceUnavailable, message)
	}
	return c.JSON(http.StatusOK, struct {
		Status string `json:"status"`
	}{Status: "ok"})
}

// bind reads the body as JSON whatever its Content-Type, so that a bare curl -d works.
func bind[T any](c echo.Context, into *T) error {
	data, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, "the body cannot be read").WithInternal(err)
	}
	if !utf8.Valid(data) {
		return memory.InputError("the body is not valid UTF-8")
	}
	return decodeStrictly(data, into)
}

// decodeStrictly refuses a misspelt key rather than ignore it. Keys that are absent leave into as it is.
func decodeStrictly[T any](data []byte, into *T) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		if key, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
			return unknownKey(key)
		}
		return memory.DescribeJSON(err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return memory.InputError("the body must be one JSON object, with nothing after it")
	}
	return nil
}

func unknownKey(quoted string) error {
	return memory.Invalid(`there is no key %s here; settings go inside "settings", and have _ where a flag has -`, quoted)
}

// changeSettings takes a JSON object, or nothing.
func changeSettings(s *memory.Settings, object json.RawMessage) error {
	if len(object) == 0 {
		return nil
	}
	unknown, err := policy.ChangeByJSON(s, object)
	if err == nil && len(unknown) > 0 {
		return unknownKey(strconv.Quote(unknown[0]))
	}
	return err
}

package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/codegen"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/views/facts"
	"memplay/views/sheets"
)

// Code shows the settings of the lane in the query, or else the chat's, as code.
func (h *Handlers) Code(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	lanes, err := facts.ParseLanes(c.QueryParams(), current)
	if err != nil {
		return err
	}
	return showCode(c, append(lanes, current.Settings)[0], current.Memory.Transcript)
}

// ResultCode shows the settings that the query picks from a sweep as code.
func (h *Handlers) ResultCode(c echo.Context) error {
	t, settings, err := h.picked(c)
	if err != nil {
		return err
	}
	longest, err := t.At(t.Survey.Longest)
	if err != nil {
		return err
	}
	return showCode(c, t.SettingsFor(longest.Scenario, settings), longest.Transcript)
}

// showCode takes the style from the query. Outside htmx the code is plain text.
func showCode(c echo.Context, settings memory.Settings, t conversation.Transcript) error {
	settings = policy.WithoutRecording(settings)
	style, err := codegen.Choose(c.QueryParam("style"), settings, t)
	if err != nil {
		return err
	}
	v := sheets.Code{Style: style, URL: c.Request().URL.RequestURI()}
	v.Program, err = style.Write(settings, t)
	refusal, isRefused := errors.AsType[memory.InputError](err)
	switch {
	case err != nil && (!isRefused || !fromHTMX(c)):
		return err
	case !fromHTMX(c):
		return c.String(http.StatusOK, v.Code)
	}
	v.Refusal = string(refusal)
	return render(c, http.StatusOK, sheets.CodeSheet(v))
}

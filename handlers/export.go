package handlers

import (
	"cmp"
	"mime"
	"net/http"
	"strings"
	"unicode"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/codegen/librarycode"
	"memplay/memory/codegen/snippet"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/facts"
	"memplay/views/sheets"
)

// Export downloads a chat as JSON that imports again, or as Markdown.
func (h *Handlers) Export(c echo.Context) error {
	h.catchUpWithWatcher(c)
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	scenario := h.chats.Export(c.Request().Context(), current)
	switch c.QueryParam("format") {
	case "", "json":
		return scenario.WriteJSON(download(c, current.Title, ".json", echo.MIMEApplicationJSON), current.Settings)
	case "markdown":
		return scenario.WriteMarkdown(download(c, current.Title, ".md", "text/markdown; charset=utf-8"), current.Memory)
	}
	return memory.InputError("format must be json or markdown")
}

// download names the response after the words of the chat's title, which are safe in any file system.
func download(c echo.Context, title, suffix, mediaType string) *echo.Response {
	name := strings.Join(strings.FieldsFunc(prose.Excerpt(title, 60), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), "-")
	header := c.Response().Header()
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(name, "chat") + suffix}))
	header.Set(echo.HeaderContentType, mediaType)
	return c.Response()
}

// Code shows the settings of the lane in the query, or else the chat's, as a program for a library of today, or with
// style=classic for LangChain's classic classes. Outside htmx it is plain text.
func (h *Handlers) Code(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	lanes, err := facts.ParseLanes(c.QueryParams(), current)
	if err != nil {
		return err
	}
	settings, url := policy.WithoutRecording(append(lanes, current.Settings)[0]), c.Request().URL.RequestURI()
	switch c.QueryParam("style") {
	case "", "current":
		program, err := librarycode.Write(settings)
		if err != nil {
			return err
		}
		return showCode(c, program.Code, sheets.CurrentCode(program, url))
	case "classic":
		code, err := snippet.LangChain(settings, current.Memory.Transcript)
		if err != nil {
			return err
		}
		return showCode(c, code, sheets.Code(code, url))
	}
	return memory.InputError("style must be current or classic")
}

func showCode(c echo.Context, code string, sheet templ.Component) error {
	if !fromHTMX(c) {
		return c.String(http.StatusOK, code)
	}
	return render(c, http.StatusOK, sheet)
}

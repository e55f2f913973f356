package handlers

import (
	"cmp"
	"mime"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/text/prose"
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

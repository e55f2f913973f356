package handlers

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
	"memplay/views/playground"
	"memplay/views/ui"
)

// Configure changes the settings that the form names. The field restore names one to put back to its default,
// small_summary_prompt asks for the summary prompt for small models, and reload is sent by a page other than the playground.
func (h *Handlers) Configure(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	// Only a text setting is checked against the version that the page showed. Its control sends no other setting.
	chats := h.chats
	text, hasText := textSettingIn(values)
	if hasText {
		chats = h.ifStill(c, chat.Setting(text))
	}
	if field := policy.FieldNamed(values.Get("restore")); field != nil {
		values.Set(field.Name, field.Get(h.chats.Defaults()))
	}
	changed, err := chats.Configure(c.Request().Context(), chatID(c), func(s *memory.Settings) error {
		if values.Has("small_summary_prompt") {
			*s = policy.WithSmallSummaryPrompt(*s)
		}
		return policy.Change(s, func(name string) (string, bool) { return values.Get(name), values.Has(name) })
	})
	switch {
	case err != nil && hasText && !values.Has("restore"):
		return h.offerToOverwrite(c, err, chat.Setting(text), func(now *chat.Chat) templ.Component { return playground.SettingConflict(text, now) })
	case err != nil:
		return err
	case values.Has("reload"):
		c.Response().Header().Set("HX-Refresh", "true")
		return c.NoContent(http.StatusNoContent)
	case hasText:
		c.Response().Header().Set(seenHeader, chat.Setting(text).Version(changed))
	}
	view := viewOfNextPrompt(c)
	if shown := viewOfPage(c); changed.Watched() || changed.ShowsReplayed(cmp.Or(shown.Turn, changed.Turns)) {
		view = shown // the request on show follows the settings, so the user stays with it
	}
	return render(c, http.StatusOK, playground.SettingsChanged(h.showAndShare(changed, view)))
}

// textSettingIn returns the text setting that a form changes or restores.
func textSettingIn(values url.Values) (field *policy.Field, found bool) {
	for _, f := range policy.Fields {
		if f.Control == policy.Text && (values.Has(f.Name) || values.Get("restore") == f.Name) {
			return f, true
		}
	}
	return nil, false
}

// viewOfNextPrompt turns the page to the next prompt, because what was sent cannot show a change of memory.
func viewOfNextPrompt(c echo.Context) ui.View {
	view := viewOfPresent(c)
	view.Tab = ui.TabNext
	return view
}

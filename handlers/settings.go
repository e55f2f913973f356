package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/views"
)

// Configure changes the settings that the form names. The field restore names one to put back to its default.
func (h *Handlers) Configure(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	changed, err := h.chats.Configure(c.Request().Context(), chatID(c), func(s *memory.Settings) error {
		for _, field := range memory.Fields {
			if values.Get("restore") == field.Name {
				values.Set(field.Name, field.Get(h.chats.Defaults()))
			}
			if values.Has(field.Name) {
				if err := field.Set(s, values.Get(field.Name)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.SettingsChanged(h.playground(changed, lookingAhead(c))))
}

// lookingAhead turns the page to the next prompt, because what was sent cannot show a change of memory.
func lookingAhead(c echo.Context) views.View {
	view := backToNow(c)
	view.Tab = views.TabNext
	return view
}

package handlers

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory/room"
	"memplay/views"
)

// JoinForm asks for the code, which the link may bring. Whoever has joined already goes straight in.
func (a *App) JoinForm(c echo.Context) error {
	if _, err := a.identify(c); err == nil {
		return redirect(c, "/")
	} else if !errors.Is(err, room.ErrNotJoined) {
		return err
	}
	var why string
	if _, err := c.Cookie(cookieName); err == nil && c.QueryParam("code") == "" {
		why = "the workshop that you were in has ended; join the new one with its code"
	}
	return render(c, http.StatusOK, views.JoinPage(c.QueryParam("code"), "", why))
}

// Join gives a browser its seat, and leads to the lessons.
func (a *App) Join(c echo.Context) error {
	if _, err := a.identify(c); err == nil {
		return redirect(c, "/")
	} else if !errors.Is(err, room.ErrNotJoined) {
		return err
	}
	code, name := c.FormValue("code"), c.FormValue("name")
	token, err := a.config.Room.Join(c.Request().Context(), c.RealIP(), code, name)
	if err != nil {
		status, message := describe(err)
		return render(c, status, views.JoinPage(code, name, message))
	}
	a.remember(c, token)
	return redirect(c, "/lessons")
}

// JoinAPI serves POST /api/join.
func (a *App) JoinAPI(c echo.Context) error {
	var body struct {
		Code string `json:"code"`
		Name string `json:"name"`
	}
	if err := bind(c, &body); err != nil {
		return err
	}
	token, err := a.config.Room.Join(c.Request().Context(), c.RealIP(), body.Code, body.Name)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		Token string `json:"token"`
	}{token})
}

// TakeTheFloor follows the presenter's link. It leads on at once, so that the key is not left on a projector.
func (a *App) TakeTheFloor(c echo.Context) error {
	seat, err := a.config.Room.Identify(c.Request().Context(), c.Param("key"))
	if err != nil || !seat.Presents() {
		return echo.NewHTTPError(http.StatusForbidden, "that is not the presenter's link; memplay prints it each time it starts").WithInternal(err)
	}
	a.remember(c, c.Param("key"))
	return redirect(c, "/present")
}

const cookieLife = 30 * 24 * 60 * 60

func (a *App) remember(c echo.Context, token string) {
	c.SetCookie(&http.Cookie{
		Name: cookieName, Value: token, Path: "/", MaxAge: cookieLife, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.Scheme() == "https" || strings.EqualFold(a.config.Origins[0], "https://"+c.Request().Host),
	})
}

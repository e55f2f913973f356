package handlers

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory/workshop/room"
	"memplay/views/workshop"
)

// JoinForm asks for the code, which the link may bring. Whoever has joined already goes straight in.
func (a *App) JoinForm(c echo.Context) error {
	if _, err := a.identify(c); err == nil {
		return redirect(c, "/")
	} else if !errors.Is(err, room.ErrNotJoined) {
		return err
	}
	var why string
	if _, err := c.Cookie(CookieName); err == nil && c.QueryParam("code") == "" {
		why = "your workshop has ended, or the presenter has removed your seat; join again with the code"
	}
	arrival := room.Arrival{Code: c.QueryParam("code"), Browser: cmp.Or(browserOf(c), rand.Text())}
	a.setCookie(c, browserCookie, arrival.Browser)
	return render(c, http.StatusOK, workshop.JoinPage(arrival, why))
}

// browserCookie identifies a browser even after its seat is gone.
// The page keeps a copy of it in the browser's storage, and sends that with the form.
const browserCookie = "memplay_browser"

func browserOf(c echo.Context) string {
	cookie, err := c.Cookie(browserCookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Join gives a browser its seat, and leads to the lessons.
func (a *App) Join(c echo.Context) error {
	if _, err := a.identify(c); err == nil {
		return redirect(c, "/")
	} else if !errors.Is(err, room.ErrNotJoined) {
		return err
	}
	arrival := room.Arrival{
		Address: c.RealIP(), Code: c.FormValue("code"), Name: c.FormValue("name"),
		Browser: cmp.Or(c.FormValue("browser"), browserOf(c), rand.Text()),
	}
	token, err := a.config.Room.Join(c.Request().Context(), arrival)
	if err != nil {
		status, message := describe(err)
		return render(c, status, workshop.JoinPage(arrival, message))
	}
	a.setCookie(c, CookieName, token)
	a.setCookie(c, browserCookie, arrival.Browser)
	return redirect(c, "/lessons")
}

// JoinAPI serves POST /api/join. A participant who sends their token gets it back.
func (a *App) JoinAPI(c echo.Context) error {
	var body struct {
		Code string `json:"code"`
		Name string `json:"name"`
	}
	if err := bind(c, &body); err != nil {
		return err
	}
	token := tokenOf(c)
	seat, err := a.identify(c)
	if errors.Is(err, room.ErrNotJoined) || err == nil && seat.Presents() {
		arrival := room.Arrival{Address: c.RealIP(), Code: body.Code, Name: body.Name, Browser: browserOf(c)}
		token, err = a.config.Room.Join(c.Request().Context(), arrival)
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		Token string `json:"token"`
	}{Token: token})
}

// SignInPresenter serves the presenter's link. It redirects at once, so that the key does not stay in view on a projector.
func (a *App) SignInPresenter(c echo.Context) error {
	seat, err := a.config.Room.Identify(c.Request().Context(), c.Param("key"))
	if err != nil || !seat.Presents() {
		const refusal = "that is not the presenter's link; memplay prints it each time it starts"
		return echo.NewHTTPError(http.StatusForbidden, refusal).WithInternal(err)
	}
	a.setCookie(c, CookieName, c.Param("key"))
	return redirect(c, "/present")
}

const cookieLife = 30 * 24 * 60 * 60

func (a *App) setCookie(c echo.Context, name, value string) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: cookieLife, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.Scheme() == "https" || strings.EqualFold(a.config.Origins[0], "https://"+c.Request().Host),
	})
}

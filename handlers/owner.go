package handlers

import (
	"crypto/hmac"
	"net/http"

	"github.com/labstack/echo/v4"
)

var errNotTheOwner = echo.NewHTTPError(http.StatusUnauthorized,
	"this server opens only through its secret link, which memplay prints each time it starts")

// admits reports whether a token opens a server that is no workshop. Any does if it has no key.
func (a *App) admits(token string) bool {
	return a.config.OwnerKey == "" || hmac.Equal([]byte(token), []byte(a.config.OwnerKey))
}

// SignInOwner serves the secret link. It redirects at once, so that the key does not stay in view.
func (a *App) SignInOwner(c echo.Context) error {
	if !a.admits(c.Param("key")) {
		return errNotTheOwner
	}
	a.setCookie(c, CookieName, c.Param("key"))
	return redirect(c, "/")
}

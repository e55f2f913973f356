package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// access keeps other web sites away from a server that has no login.
type access struct {
	publicHost string
	origins    *http.CrossOriginProtection
}

func newAccess(publicURL *url.URL) (*access, error) {
	a := &access{origins: http.NewCrossOriginProtection()}
	if publicURL == nil {
		return a, nil
	}
	a.publicHost = publicURL.Hostname()
	return a, a.origins.AddTrustedOrigin(publicURL.Scheme + "://" + publicURL.Host)
}

func (a *access) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// A site that points its own name at 127.0.0.1 is the same origin as us, but cannot hide that name.
		host := (&url.URL{Host: c.Request().Host}).Hostname()
		if !isLoopback(host) && (a.publicHost == "" || !strings.EqualFold(host, a.publicHost)) {
			return echo.NewHTTPError(http.StatusForbidden, "this server answers only to localhost; behind a proxy, start it with --public-url")
		}
		if a.origins.Check(c.Request()) != nil {
			return echo.NewHTTPError(http.StatusForbidden, "another site may not change chats here; use the playground's own page")
		}
		return next(c)
	}
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && ip.IsLoopback())
}

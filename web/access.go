package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory/model/loopback"
)

// access keeps other web sites away from the server.
type access struct {
	publicHost string
	workshop   bool
	origins    *http.CrossOriginProtection
}

func newAccess(publicURL *url.URL, workshop bool) (*access, error) {
	a := &access{workshop: workshop, origins: http.NewCrossOriginProtection()}
	if publicURL == nil {
		return a, nil
	}
	a.publicHost = publicURL.Hostname()
	return a, a.origins.AddTrustedOrigin(publicURL.Scheme + "://" + publicURL.Host)
}

func (a *access) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// This stops DNS rebinding: a site that points its own name at 127.0.0.1 has the same origin, but still sends that name as Host.
		host := (&url.URL{Host: c.Request().Host}).Hostname()
		if !a.answersTo(host) {
			const refusal = "this server does not answer to that name; behind a proxy or a name in DNS, start it with --public-url"
			return echo.NewHTTPError(http.StatusForbidden, refusal)
		}
		if a.origins.Check(c.Request()) != nil {
			return echo.NewHTTPError(http.StatusForbidden, "another site may not change chats here; use the playground's own page")
		}
		return next(c)
	}
}

func (a *access) answersTo(host string) bool {
	isPublicHost := a.publicHost != "" && strings.EqualFold(host, a.publicHost)
	return loopback.Is(host) || (a.workshop && isLocalName(host)) || isPublicHost
}

// isLocalName reports whether host is an address, or a name that no web site can have.
func isLocalName(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || !strings.Contains(host, ".") || strings.HasSuffix(strings.ToLower(host), ".local")
}

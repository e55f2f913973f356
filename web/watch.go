package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/handlers"
	"memplay/memory/model/loopback"
	"memplay/memory/watch"
	"memplay/web/proxy"
)

// forwardTo hands the paths under watch.Prefix to the watcher, which may be nil. It runs before the router and all other middleware,
// whose headers, limits and compression would change what the application and its provider send each other.
func (a *access) forwardTo(watcher *watch.Watcher) echo.MiddlewareFunc {
	forwarder := proxy.New(watcher)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r, out := c.Request(), c.Response().Writer
			switch {
			case !strings.HasPrefix(r.URL.Path, watch.Prefix+"/"):
				return next(c)
			case watcher == nil:
				proxy.Refuse(out, http.StatusNotFound, "memplay is not watching; start it with --watch and your provider's address")
			case !loopback.Is((&url.URL{Host: r.Host}).Hostname()):
				proxy.Refuse(out, http.StatusForbidden, "memplay forwards only calls that are addressed to 127.0.0.1 or localhost")
			case a.isCrossSite(r):
				proxy.Refuse(out, http.StatusForbidden, "memplay forwards no call that a web page of another site makes")
			default:
				forwarder.ServeHTTP(out, withoutOwnCookie(r))
			}
			return nil
		}
	}
}

// isCrossSite holds every method to the rule for writes, since another site must not read through the watcher either.
func (a *access) isCrossSite(r *http.Request) bool {
	asWrite := *r
	asWrite.Method = http.MethodPost
	return a.origins.Check(&asWrite) != nil
}

// withoutOwnCookie is for a request from a browser, which sends a host's cookies to every path and port of it.
func withoutOwnCookie(r *http.Request) *http.Request {
	if _, err := r.Cookie(handlers.CookieName); err != nil {
		return r
	}
	clean := r.Clone(r.Context())
	clean.Header.Del("Cookie")
	for _, cookie := range r.Cookies() {
		if cookie.Name != handlers.CookieName {
			clean.AddCookie(cookie)
		}
	}
	return clean
}

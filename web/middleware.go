package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"memplay/memory"
	"memplay/static"
)

func securityHeaders() echo.MiddlewareFunc {
	return middleware.SecureWithConfig(middleware.SecureConfig{
		ContentSecurityPolicy: "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		ContentTypeNosniff: "nosniff",
		ReferrerPolicy:     "same-origin",
	})
}

// caching keeps assets for good, since their URLs change with them, and keeps chats out of the browser's cache.
func caching(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		policy := "no-store"
		if strings.HasPrefix(c.Request().URL.Path, static.URL("")) {
			policy = "public, max-age=31536000, immutable"
		}
		c.Response().Header().Set(echo.HeaderCacheControl, policy)
		return next(c)
	}
}

// maxBody has room for two texts of the largest size with every byte escaped as \u0000.
const maxBody = 13 * memory.MaxText

func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// An import sets a limit of its own.
		if !strings.HasSuffix(c.Path(), "/import") {
			c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBody)
		}
		return next(c)
	}
}

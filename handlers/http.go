package handlers

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"memplay/memory"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
)

// render buffers, so that a failure cannot leave half a page.
func render(c echo.Context, status int, components ...templ.Component) error {
	var page bytes.Buffer
	if err := templ.Join(components...).Render(c.Request().Context(), &page); err != nil {
		return err
	}
	return c.HTMLBlob(status, page.Bytes())
}

func wantsJSON(c echo.Context) bool {
	path := c.Request().URL.Path
	return strings.HasPrefix(path, "/api/") || path == "/healthz"
}

func fromHTMX(c echo.Context) bool { return c.Request().Header.Get("HX-Request") == "true" }

// isRedraw reports whether a page asks of its own accord to be drawn again, so that nobody has chosen the view in its address.
// htmx names the element that sent a request, and static/js/address.js sends every redraw from this one.
func isRedraw(c echo.Context) bool { return c.Request().Header.Get("HX-Source") == "span#address" }

func redirect(c echo.Context, to string) error {
	if !fromHTMX(c) {
		return c.Redirect(http.StatusSeeOther, to)
	}
	c.Response().Header().Set("HX-Redirect", to)
	return c.NoContent(http.StatusNoContent)
}

// form returns the request's fields with plain line breaks.
func form(c echo.Context) (url.Values, error) {
	values, err := c.FormParams()
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "the form cannot be read").WithInternal(err)
	}
	for _, each := range values {
		for i := range each {
			each[i] = strings.ReplaceAll(each[i], "\r\n", "\n")
		}
	}
	return values, nil
}

func formNumber(c echo.Context, name string) (int, error) {
	n, err := strconv.Atoi(c.FormValue(name))
	if err != nil {
		return 0, memory.Invalid("%s must be a whole number", name)
	}
	return n, nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

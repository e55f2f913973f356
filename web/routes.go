// Package web is the HTTP server: its routes, who may reach them, and how it starts and stops.
package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"memplay/handlers"
	"memplay/memory/chat"
	"memplay/memory/lessons"
	"memplay/static"
)

// NewRouter returns the whole application. publicURL is the address that a proxy presents, or nil.
func NewRouter(chats *chat.Service, publicURL *url.URL) (http.Handler, error) {
	example, err := lessons.Example()
	if err != nil {
		return nil, err
	}
	access, err := newAccess(publicURL)
	if err != nil {
		return nil, err
	}
	h := handlers.New(chats, example)

	e := echo.New()
	e.HTTPErrorHandler = handlers.Error
	e.Use(middleware.Recover(), securityHeaders(), caching, access.guard, limitBody, middleware.GzipWithConfig(middleware.GzipConfig{Skipper: notWorthCompressing}))
	e.StaticFS(static.URL(""), static.Files)

	e.GET("/", h.Home)
	e.POST("/chats", h.NewChat)
	e.GET("/chats/:id", h.Playground)
	e.PATCH("/chats/:id", h.Rename)
	e.DELETE("/chats/:id", h.Delete)
	e.GET("/chats/:id/menu", h.Menu)
	e.POST("/chats/:id/fork", h.Fork)
	e.POST("/chats/:id/clear", h.Clear)
	e.PATCH("/chats/:id/settings", h.Configure)
	e.GET("/chats/:id/prompt", h.Prompt)
	e.POST("/chats/:id/turns", h.Send)
	e.POST("/chats/:id/undo", h.Undo)
	e.POST("/chats/:id/example", h.PlayExample)
	e.GET("/chats/:id/summary/edit", h.SummaryEditor)
	e.PUT("/chats/:id/summary/edit", h.EditSummary)
	e.DELETE("/chats/:id/summary/edit", h.DiscardEdits)
	e.GET("/chats/:id/summary/call", h.SummaryCall)
	e.GET("/chats/:id/summary/preview", h.PreviewSummary)
	e.POST("/chats/:id/summary/preview", h.WritePreview)
	e.POST("/chats/:id/catch-up", h.CatchUp)
	e.GET("/chats/:id/calls", h.Bill)
	e.GET("/chats/:id/calls/:call", h.Call)
	e.GET("/chats/:id/turns/:turn/steps/:step", h.Step)
	e.POST("/jobs/:job/stop", h.Stop)

	e.GET("/import", h.ImportForm)
	e.POST("/import", h.Import)
	e.GET("/chats/:id/export", h.Export)
	e.GET("/chats/:id/code", h.Code)
	e.GET("/chats/:id/facts", h.Facts)
	e.POST("/chats/:id/facts", h.Track)
	e.DELETE("/chats/:id/facts", h.Untrack)
	e.GET("/chats/:id/facts/selection", h.Selection)
	e.GET("/chats/:id/facts/prompt", h.FactPrompt)
	e.GET("/chats/:id/facts/answers", h.Questions)
	e.POST("/chats/:id/facts/answers", h.Answer)
	e.GET("/chats/:id/compare", h.Compare)
	e.POST("/chats/:id/compare", h.Compare)
	e.GET("/chats/:id/compare/settings", h.LaneSettings)
	e.POST("/chats/:id/compare/run", h.RunLanes)
	e.GET("/chats/:id/tune", h.Tune)
	e.POST("/chats/:id/tune", h.RunSweep)
	e.GET("/chats/:id/tune/csv", h.TuneCSV)
	e.GET("/prices", h.Prices)
	e.PUT("/prices", h.SetPrices)

	e.POST("/api/sessions", h.CreateSession)
	e.GET("/api/sessions/:id", h.GetSession)
	e.PATCH("/api/sessions/:id", h.PatchSession)
	e.DELETE("/api/sessions/:id", h.DeleteSession)
	e.POST("/api/sessions/:id/turns", h.PostTurn)
	e.GET("/api/sessions/:id/export", h.Export)
	e.POST("/api/import", h.ImportSession)
	e.GET("/healthz", h.Health)
	return e, nil
}

// Only the first load is worth compressing; updates and streams are better off without the delay.
func notWorthCompressing(c echo.Context) bool {
	r := c.Request()
	return r.Method != http.MethodGet || r.Header.Get("HX-Request") != "" || strings.HasPrefix(r.URL.Path, "/api/")
}

// Package web is the HTTP server: its routes, who may reach them, and how it starts and stops.
package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"memplay/handlers"
	"memplay/static"
)

type person = handlers.Handlers

type route struct {
	method, path string
	route        handlers.Route
}

// personal lists the routes that act for one person. Each is served through App.Personal, which limits it to that person's chats.
var personal = []route{
	{http.MethodGet, "/", (*person).Home},
	{http.MethodGet, "/playground", (*person).Home},
	{http.MethodGet, "/compare", (*person).Home},
	{http.MethodGet, "/tune", (*person).Home},
	{http.MethodPost, "/chats", (*person).NewChat},
	{http.MethodGet, "/chats/:id", (*person).Playground},
	{http.MethodPatch, "/chats/:id", (*person).Rename},
	{http.MethodDelete, "/chats/:id", (*person).Delete},
	{http.MethodGet, "/chats/:id/menu", (*person).Menu},
	{http.MethodPost, "/chats/:id/fork", (*person).Fork},
	{http.MethodPost, "/chats/:id/clear", (*person).Clear},
	{http.MethodPatch, "/chats/:id/settings", (*person).Configure},
	{http.MethodGet, "/chats/:id/prompt", (*person).Prompt},
	{http.MethodPost, "/chats/:id/turns", (*person).Send},
	{http.MethodPost, "/chats/:id/undo", (*person).Undo},
	{http.MethodPost, "/chats/:id/example", (*person).PlayExample},
	{http.MethodGet, "/chats/:id/summary/edit", (*person).SummaryEditor},
	{http.MethodPut, "/chats/:id/summary/edit", (*person).EditSummary},
	{http.MethodDelete, "/chats/:id/summary/edit", (*person).DiscardEdits},
	{http.MethodGet, "/chats/:id/summary/call", (*person).SummaryCall},
	{http.MethodGet, "/chats/:id/summary/preview", (*person).PreviewSummary},
	{http.MethodPost, "/chats/:id/summary/preview", (*person).WritePreview},
	{http.MethodPost, "/chats/:id/chats", (*person).StartLaterChat},
	{http.MethodDelete, "/chats/:id/chats/:number", (*person).DeleteChat},
	{http.MethodPost, "/chats/:id/memories/edit", (*person).MemoryEditor},
	{http.MethodPut, "/chats/:id/memories", (*person).CorrectMemory},
	{http.MethodGet, "/chats/:id/forget", (*person).ForgetForm},
	{http.MethodPost, "/chats/:id/forget/find", (*person).FindPhrase},
	{http.MethodPost, "/chats/:id/forget", (*person).Forget},
	{http.MethodPost, "/chats/:id/catch-up", (*person).CatchUp},
	{http.MethodGet, "/chats/:id/calls", (*person).Bill},
	{http.MethodGet, "/chats/:id/calls/:call", (*person).Call},
	{http.MethodGet, "/chats/:id/turns/:turn/steps/:step", (*person).Step},
	{http.MethodGet, "/chats/:id/turns/:turn/why", (*person).WhyNot},
	{http.MethodGet, "/chats/:id/messages/:message", (*person).HasMessage},
	{http.MethodPost, "/jobs/:job/stop", (*person).Stop},

	{http.MethodGet, "/import", (*person).ImportForm},

	{http.MethodPost, "/import", (*person).Import},
	{http.MethodPost, "/import/example", (*person).ImportExample},
	{http.MethodGet, "/chats/:id/export", (*person).Export},
	{http.MethodGet, "/chats/:id/code", (*person).Code},
	{http.MethodGet, "/chats/:id/facts", (*person).Facts},
	{http.MethodPost, "/chats/:id/facts", (*person).Track},
	{http.MethodDelete, "/chats/:id/facts", (*person).Untrack},
	{http.MethodGet, "/chats/:id/facts/selection", (*person).Selection},
	{http.MethodGet, "/chats/:id/result", (*person).Result},
	{http.MethodGet, "/chats/:id/facts/prompt", (*person).FactPrompt},
	{http.MethodGet, "/chats/:id/facts/answers", (*person).Questions},
	{http.MethodPost, "/chats/:id/facts/answers", (*person).Answer},
	{http.MethodGet, "/chats/:id/compare", (*person).Compare},
	{http.MethodPost, "/chats/:id/compare", (*person).Compare},
	{http.MethodGet, "/chats/:id/compare/settings", (*person).LaneSettings},
	{http.MethodPost, "/chats/:id/compare/use", (*person).UseLane},
	{http.MethodPost, "/chats/:id/compare/run", (*person).RunLanes},
	{http.MethodGet, "/prices", (*person).Prices},
	{http.MethodPut, "/prices", (*person).SetPrices},

	{http.MethodGet, "/lessons", (*person).Lessons},
	{http.MethodPost, "/lessons/:lesson", (*person).OpenLesson},
	{http.MethodPost, "/chats/:id/guide/run", (*person).RunStep},
	{http.MethodPost, "/chats/:id/guide/next", (*person).NextStep},
	{http.MethodPost, "/chats/:id/guide/reread", (*person).RereadStep},
	{http.MethodPost, "/chats/:id/guide/return", (*person).ReturnToScript},
	{http.MethodPost, "/chats/:id/guide/hide", (*person).HideGuide},

	{http.MethodGet, "/watching", (*person).Watching},
	{http.MethodGet, "/watching/export", (*person).ExportWatched},
	{http.MethodGet, "/watching/status", (*person).WatchStatus},

	{http.MethodGet, "/api/sessions", (*person).ListSessions},
	{http.MethodPost, "/api/sessions", (*person).CreateSession},
	{http.MethodGet, "/api/sessions/:id", (*person).GetSession},
	{http.MethodPatch, "/api/sessions/:id", (*person).PatchSession},
	{http.MethodDelete, "/api/sessions/:id", (*person).DeleteSession},
	{http.MethodPost, "/api/sessions/:id/turns", (*person).PostTurn},
	{http.MethodPost, "/api/sessions/:id/chats", (*person).PostChat},
	{http.MethodGet, "/api/sessions/:id/export", (*person).Export},
	{http.MethodPost, "/api/import", (*person).ImportSession},
}

// tuning lists the routes below the Tune page of a chat, and below that of a collection.
var tuning = []route{
	{http.MethodGet, "", (*person).Tune},
	{http.MethodPost, "", (*person).RunSweep},
	{http.MethodGet, "/code", (*person).ResultCode},
	{http.MethodGet, "/report", (*person).TuneReport},
	{http.MethodGet, "/csv", (*person).TuneCSV},
	{http.MethodGet, "/conversations/:conversation", (*person).Losses},
	{http.MethodPost, "/conversations/:conversation", (*person).OpenLoss},
	{http.MethodGet, "/conversations/:conversation/requests/:answer", (*person).Miss},
	{http.MethodPost, "/conversations/:conversation/requests/:answer", (*person).OpenMiss},
}

// NewRouter returns the whole application. publicURL is the address that a proxy presents, or nil.
func NewRouter(config handlers.Config, publicURL *url.URL) (*echo.Echo, error) {
	access, err := newAccess(publicURL, config.Room != nil)
	if err != nil {
		return nil, err
	}
	e := echo.New()
	e.HTTPErrorHandler = handlers.Error
	e.IPExtractor = echo.ExtractIPDirect()
	if publicURL != nil {
		// HTTPS means that there is a proxy, which may be another machine on the private network, so its X-Forwarded-For is trusted.
		// Without HTTPS the machines on that network are the participants' own, and are not.
		e.IPExtractor = echo.ExtractIPFromXFFHeader(echo.TrustPrivateNet(publicURL.Scheme == "https"), echo.TrustLinkLocal(false))
	}
	e.Pre(access.forwardTo(config.Watcher))
	e.Use(
		middleware.Recover(),
		securityHeaders(),
		caching,
		access.guard,
		limitBody,
		middleware.GzipWithConfig(middleware.GzipConfig{Skipper: notWorthCompressing}),
	)
	e.StaticFS(static.URL(""), static.Files)

	config.BehindProxy = publicURL != nil
	app := handlers.New(config)
	e.GET("/healthz", app.Health)
	for _, r := range personal {
		e.Add(r.method, r.path, app.Personal(r.route))
	}
	e.GET("/chats/:id/connect", app.AtTheMachine((*person).ConnectForm))
	e.POST("/chats/:id/connect", app.AtTheMachine((*person).UseModels))
	e.POST("/chats/:id/connect/local", app.AtTheMachine((*person).ListLocalModels))
	e.POST("/chats/:id/connect/hosted", app.AtTheMachine((*person).ListHostedModels))
	e.POST("/chats/:id/connect/pull", app.AtTheMachine((*person).PullModel))
	for _, r := range tuning {
		e.Add(r.method, "/chats/:id/tune"+r.path, app.Personal(r.route))
		e.Add(r.method, "/collections/:id"+r.path, app.NotForParticipants(r.route))
	}
	e.DELETE("/collections/:id", app.NotForParticipants((*person).DeleteCollection))
	if config.OwnerKey != "" {
		e.GET("/enter/:key", app.SignInOwner)
	}
	if config.Room != nil {
		e.GET("/join", app.JoinForm)
		e.POST("/join", app.Join)
		e.POST("/api/join", app.JoinAPI)
		e.GET("/present/:key", app.SignInPresenter)
		e.GET("/present", app.Presenter((*person).Present))
		e.PUT("/broadcast", app.Presenter((*person).Broadcast))
		e.PUT("/budgets", app.Presenter((*person).SetBudgets))
		e.GET("/broadcast", app.Personal((*person).BroadcastState))
		e.DELETE("/seats/:seat", app.Presenter((*person).RemoveSeat))
		e.DELETE("/present", app.Presenter((*person).StartOver))
	}
	return e, nil
}

// Only the first load is worth compressing; updates and streams are better off without the delay.
func notWorthCompressing(c echo.Context) bool {
	r := c.Request()
	return r.Method != http.MethodGet || r.Header.Get("HX-Request") != "" || strings.HasPrefix(r.URL.Path, "/api/")
}

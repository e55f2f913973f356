package handlers

import (
	"context"
	"errors"
	"html/template"
	"net/http"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/chat/connect"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab/collection"
	"memplay/memory/lab/experiment"
	"memplay/memory/watch"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
)

// Config is what the application works with.
type Config struct {
	// Chats is the service of the person who runs the server.
	Chats   *chat.Service
	Course  lessons.Course
	Example *formats.Scenario
	// Prices hold until a user sets their own.
	Prices cost.Prices
	// Room is nil outside a workshop.
	Room *room.Room
	// Origins are where others can reach the server, the likeliest first.
	Origins []string
	// OwnerKey is empty, or is what every request must bring. A workshop has keys of its own.
	OwnerKey string
	// SoleServer promises that no other server uses the store, so that a stop need not be passed through it.
	SoleServer bool
	// BehindProxy is true if requests may come through a proxy. None can then be known to be from the person at the machine.
	BehindProxy bool
	// Watcher is nil unless an application is being watched, which it never is in a workshop.
	Watcher *watch.Watcher
}

// App is what all requests share. Its own methods serve the routes that are open to anyone.
type App struct {
	config           Config
	jobs             jobs
	labCache         *experiment.Cache
	collections      *collection.Library
	connector        *connect.Connector
	drawnPanels      *lru.Cache[panelsKey, func() (template.HTML, error)]
	presenterReplies liveReplies
}

// New returns the application.
func New(config Config) *App {
	drawnPanels, _ := lru.New[panelsKey, func() (template.HTML, error)](16) // fails only on a size below 1
	return &App{
		config: config, labCache: experiment.NewCache(), drawnPanels: drawnPanels,
		connector: connect.New(config.Chats.Models()), collections: collection.NewLibrary(config.Chats),
	}
}

// A Route is a method of Handlers.
type Route func(*Handlers, echo.Context) error

// Personal serves a route for whoever sent the request. In a workshop they must have joined.
func (a *App) Personal(route Route) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !a.admits(tokenOf(c)) {
			return errNotTheOwner
		}
		r := &Handlers{App: a, chats: a.config.Chats, ctx: context.WithoutCancel(c.Request().Context())}
		if a.config.Room != nil {
			seat, err := a.identify(c)
			if errors.Is(err, room.ErrNotJoined) && !wantsJSON(c) {
				return redirect(c, "/join")
			}
			if err != nil {
				return err
			}
			r.chats, r.seat = seat.Chats(), &seat
		}
		r.mayConnect = !a.config.BehindProxy && isFromThisMachine(c.Request()) && (r.seat == nil || r.isPresenter())
		return route(r, c)
	}
}

// Presenter serves a route for a workshop's presenter alone.
func (a *App) Presenter(route Route) echo.HandlerFunc {
	return a.Personal(func(h *Handlers, c echo.Context) error {
		if !h.isPresenter() {
			return echo.NewHTTPError(http.StatusForbidden, "this is for the presenter, whose link memplay printed when it started")
		}
		return route(h, c)
	})
}

// NotForParticipants serves a route only for the person who runs the server, wherever they are.
func (a *App) NotForParticipants(route Route) echo.HandlerFunc {
	return a.Personal(func(h *Handlers, c echo.Context) error {
		if h.isParticipant() {
			return errNoCollections
		}
		return route(h, c)
	})
}

// AtTheMachine serves a route only for the person who runs the server, in a browser on the same machine.
func (a *App) AtTheMachine(route Route) echo.HandlerFunc {
	return a.Personal(func(h *Handlers, c echo.Context) error {
		if !h.mayConnect {
			const refusal = "models can be connected only by the person who runs memplay, on that machine and with no proxy in between"
			return echo.NewHTTPError(http.StatusForbidden, refusal)
		}
		return route(h, c)
	})
}

// CookieName is that of the only cookie that memplay sets.
const CookieName = "memplay"

func (a *App) identify(c echo.Context) (room.Seat, error) {
	return a.config.Room.Identify(c.Request().Context(), tokenOf(c))
}

func tokenOf(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if cookie, err := c.Cookie(CookieName); err == nil && !strings.EqualFold(scheme, "Bearer") {
		token = cookie.Value
	}
	return token
}

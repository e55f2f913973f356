package handlers

import (
	"context"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"

	"memplay/internal/experiment"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/lessons"
	"memplay/memory/room"
	"memplay/memory/transcript"
	"memplay/views"
)

// Config is what the application works with.
type Config struct {
	// Chats is the service of the person who runs the server.
	Chats   *chat.Service
	Course  lessons.Course
	Example *transcript.Scenario
	// Prices hold until a user sets their own.
	Prices lab.Prices
	// Room is nil outside a workshop. Origins are then where participants can reach it, the likeliest first.
	Room    *room.Room
	Origins []string
	// SoleServer promises that no other server uses the store, so that a stop need not be passed through it.
	SoleServer bool
}

// App is what all requests share. Its own methods serve the routes that are open to anyone.
type App struct {
	config           Config
	jobs             jobs
	labCache         *experiment.Cache
	frames           *lru.Cache[frameKey, func() (template.HTML, error)]
	presenterReplies liveReplies
}

// New returns the application.
func New(config Config) *App {
	frames, _ := lru.New[frameKey, func() (template.HTML, error)](16) // fails only on a size below 1
	return &App{config: config.withConfiguredPrices(), labCache: experiment.NewCache(), frames: frames}
}

// Handlers serves one request of one person, and has a method for each route. Its service reaches only that person's chats.
type Handlers struct {
	*App
	chats *chat.Service
	// seat is nil outside a workshop.
	seat *room.Seat
	// ctx is the request's, but outlasts a stop, after which the page must still be drawn.
	ctx context.Context
}

// A Route is a method of Handlers.
type Route func(*Handlers, echo.Context) error

// Personal serves a route for whoever sent the request. In a workshop they must have joined.
func (a *App) Personal(route Route) echo.HandlerFunc {
	return func(c echo.Context) error {
		h := &Handlers{App: a, chats: a.config.Chats, ctx: context.WithoutCancel(c.Request().Context())}
		if a.config.Room != nil {
			seat, err := a.identify(c)
			if errors.Is(err, room.ErrNotJoined) && !wantsJSON(c) {
				return redirect(c, "/join")
			}
			if err != nil {
				return err
			}
			h.chats, h.seat = seat.Chats(), &seat
		}
		return route(h, c)
	}
}

// Presenter serves a route for a workshop's presenter alone.
func (a *App) Presenter(route Route) echo.HandlerFunc {
	return a.Personal(func(h *Handlers, c echo.Context) error {
		if !h.seat.Presents() {
			return echo.NewHTTPError(http.StatusForbidden, "this is for the presenter, whose link memplay printed when it started")
		}
		return route(h, c)
	})
}

const cookieName = "memplay"

func (a *App) identify(c echo.Context) (room.Seat, error) {
	return a.config.Room.Identify(c.Request().Context(), tokenOf(c))
}

func tokenOf(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if cookie, err := c.Cookie(cookieName); err == nil && !strings.EqualFold(scheme, "Bearer") {
		token = cookie.Value
	}
	return token
}

func (h *Handlers) presents() bool { return h.seat != nil && h.seat.Presents() }

func (h *Handlers) tutor() lessons.Tutor {
	return lessons.Tutor{Course: h.config.Course, Chats: h.chats}
}

// bar is drawn with what can be read of it, because the page under it matters more.
func (h *Handlers) bar() (bar views.Bar) {
	var err error
	switch {
	case h.seat == nil:
	case h.seat.Presents():
		var watched *chat.Chat
		if watched, err = h.config.Room.Watched(h.ctx); err == nil {
			bar.Broadcast = watched.ID
		}
		bar.Role = views.Presenter
	case h.seat.Capped():
		var ledger room.Ledger
		ledger, err = h.seat.Ledger(h.ctx)
		bar = views.Bar{Role: views.Participant, Seat: h.seat.ID, Allowance: new(h.seat.Allowance(ledger))}
	default:
		bar = views.Bar{Role: views.Participant, Seat: h.seat.ID}
	}
	if err != nil && !errors.Is(err, room.ErrNoBroadcast) {
		slog.Error("the room could not be read", "error", err)
	}
	return bar
}

package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/lab/experiment"
	"memplay/memory/lab/inspection"
	"memplay/memory/lab/presetmatch"
	"memplay/views/playground"
	"memplay/views/ui"
)

func (h *Handlers) playground(c *chat.Chat, view ui.View) playground.Playground {
	guide, err := h.tutor().Guide(h.ctx, c)
	if err != nil {
		guide = nil // the chat is still shown, without its guide
		slog.Error("the progress of a lesson could not be read", "error", err)
	}
	var policy presetmatch.Report
	isAsWatched := c.Watched() && c.Settings.IsRecorded()
	if isAsWatched {
		policy = experiment.PolicyOf(h.ctx, c, h.labCache)
	}
	c = h.asShown(h.chats, c)
	p := playground.Playground{
		Watch:      h.watchStatusOf(c),
		Policy:     policy,
		Chat:       c,
		Models:     h.chats.Models(),
		Example:    h.config.Example,
		View:       view,
		Timeline:   experiment.TimelineOf(h.chats, c),
		Bar:        h.bar(),
		Guide:      guide,
		MayConnect: h.mayConnect,
		Warnings:   h.chats.Models().Warnings(c.Settings, c.Memory.Preview().Parts.Total(), time.Now()),
	}
	if c.IsBehind() {
		p.Backlog = h.chats.ExpectedCatchUp(h.ctx, c)
		if p.Prices, err = h.priceList().Read(h.ctx); err != nil {
			slog.Error("the prices could not be read", "error", err)
		}
	}
	if at := p.RequestOnShow(); at.Request > 0 && c.Memory.Transcript.UsesTools() && !isAsWatched { // which shows the real usage
		if p.CacheUse, err = experiment.CacheUse(h.ctx, h.chats, c, at, h.labCache); err != nil {
			slog.Error("a request's use of the cache could not be estimated", "error", err)
		}
	}
	return inspected(h.ctx, p)
}

// factColumns is how many fit in the playground's panel of facts.
const factColumns = 20

// inspected adds where the chat's facts are, and what an application's prompts lacked.
func inspected(ctx context.Context, p playground.Playground) playground.Playground {
	if len(p.Chat.Probes) > 0 {
		subject := inspection.OwnSubject(p.Chat, p.Timeline)
		p.Facts, p.FactsKept = subject.Grid(ctx, factColumns, p.View.Turn), subject.Kept(ctx, p.View.Turn)
	}
	if firstTurn, at, isRecorded := p.RecordedOnShow(); isRecorded {
		p.Losses = inspection.LossesUpTo(p.Chat, firstTurn, at)
	}
	return p
}

// asShown falls back on the chat as it is stored.
func (h *Handlers) asShown(owner *chat.Service, c *chat.Chat) *chat.Chat {
	shown, err := experiment.AsShown(h.ctx, owner, c, h.labCache)
	if err != nil {
		slog.Error("a chat could not be replayed under its settings", "error", err)
	}
	return shown
}

// showAndShare returns the playground in a view. If the chat is being broadcast, it also turns the followers to that view.
func (h *Handlers) showAndShare(c *chat.Chat, view ui.View) playground.Playground {
	h.shareView(c.ID, view)
	return h.playground(c, view)
}

// requestedPlayground is the playground that a GET's own URL names: one of the person's chats, or the broadcast.
func (h *Handlers) requestedPlayground(c echo.Context) (playground.Playground, error) {
	if h.follows(c) {
		return h.follower().followed(c)
	}
	return h.ownPlayground(c)
}

// ownPlayground is requestedPlayground for what followers may not see, such as the bill, which has the turns that were undone.
func (h *Handlers) ownPlayground(c echo.Context) (playground.Playground, error) {
	busy, err := h.chats.Busy(h.ctx, chatID(c)) // asked first, so that a turn that ends now is not missed
	if err != nil {
		return playground.Playground{}, err
	}
	found, err := h.chat(c)
	if err != nil {
		return playground.Playground{}, err
	}
	p := h.playground(found, ui.ParseView(c.QueryParams()))
	p.Busy = busy && !found.Watched() // a watched chat's page polls already
	return p, nil
}

// viewOfPage is the view of the page that sent a request.
func viewOfPage(c echo.Context) ui.View {
	_, rawQuery, _ := strings.Cut(c.Request().Header.Get("HX-Current-URL"), "?")
	return ui.DecodeView(rawQuery)
}

// viewOfPresent is like viewOfPage, but at the present even if the page shows a past turn.
func viewOfPresent(c echo.Context) ui.View {
	view := viewOfPage(c)
	view.Turn, view.Request = 0, 0
	return view
}

// update answers a change with the panels, and whatever else should follow.
func (h *Handlers) update(c echo.Context, changed *chat.Chat, also ...templ.Component) error {
	return render(c, http.StatusOK, append(also, playground.Panels(h.showAndShare(changed, viewOfPresent(c))))...)
}

// follows reports whether the request is for the broadcast.
// No chat can have the broadcast's id, so a request to change it finds nothing.
func (h *Handlers) follows(c echo.Context) bool { return h.seat != nil && chatID(c) == ui.Broadcast }

// shareView has followers turn to the view, if the chat is the one that they are watching.
func (h *Handlers) shareView(chatID string, view ui.View) {
	if !h.isPresenter() {
		return
	}
	view.Pages = 0
	if err := h.config.Room.ShareView(h.ctx, chatID, view.Encode()); err != nil {
		slog.Warn("followers could not be told of the presenter's view", "error", err)
	}
}

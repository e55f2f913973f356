package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"memplay/handlers"
	"memplay/memory"
	"memplay/memory/chat/documents"
	"memplay/memory/text/prose"
	"memplay/memory/workshop/room"
	"memplay/views/workshop"
)

type workshopOptions struct {
	workshop bool
	room     room.Config
}

func (o *workshopOptions) define(f *pflag.FlagSet) {
	f.BoolVar(&o.workshop, "workshop", false, "Serve a room: each person joins with a code, and has their own chats")
	f.StringVar(&o.room.Code, "join-code", "", "The `CODE` with which participants join (default: made up, and kept in the database)")
	f.IntVar(&o.room.Budget, "budget", 0, "The most `TOKENS` that each participant may spend on real models, or 0 for no limit (default: 100000 if a model is paid)")
	f.IntVar(&o.room.RoomBudget, "room-budget", 0, "The most `TOKENS` that all participants together may spend on them, or 0 for no limit (default: 3000000 if a model is paid)")
	f.IntVar(&o.room.StorageMB, "storage", 100, "The most `MB` that each participant's chats may hold")
	f.IntVar(&o.room.Parallel, "parallel", 4, "The most `CALLS` to real models at once in a workshop; the rest queue")
}

func (o *workshopOptions) check(f *pflag.FlagSet) error {
	for _, name := range []string{"join-code", "budget", "room-budget", "storage", "parallel"} {
		if !f.Changed(name) {
			continue
		}
		if !o.workshop {
			return memory.Invalid("--%s needs --workshop", name)
		}
		switch n, err := f.GetInt(name); {
		case err != nil: // it is no number
		case strings.HasSuffix(name, "budget") && n < 0:
			return memory.Invalid("--%s cannot be negative; 0 lifts it", name)
		case !strings.HasSuffix(name, "budget") && n < 1:
			return memory.Invalid("--%s must be at least 1; leave it out for its default", name)
		}
	}
	if n := utf8.RuneCountInString(room.PlainCode(o.room.Code)); f.Changed("join-code") && (n < 3 || n > 64) {
		return memory.InputError("--join-code must have 3 to 64 characters, not counting spaces and dashes")
	}
	return nil
}

// defaultBudgets marks the budgets that no flag has set.
func (o *workshopOptions) defaultBudgets(f *pflag.FlagSet) {
	if !f.Changed("budget") {
		o.room.Budget = room.ByDefault
	}
	if !f.Changed("room-budget") {
		o.room.RoomBudget = room.ByDefault
	}
}

// openRoom prints how to join, and returns the presenter's link.
func (o *workshopOptions) openRoom(
	ctx context.Context,
	out io.Writer,
	store documents.Store,
	app handlers.Config,
	local string,
) (r *room.Room, link string, err error) {
	if r, err = room.Open(ctx, store, app.Chats, o.room); err != nil {
		return nil, "", err
	}
	state, err := r.State(ctx)
	if err != nil {
		return nil, "", err
	}
	fmt.Fprintf(out, "\nParticipants join at %s\n", workshop.JoinURL(app.Origins[0], state.Code))
	for _, origin := range app.Origins[1:] {
		fmt.Fprintf(out, "  or, on another network, at %s\n", workshop.JoinURL(origin, state.Code))
	}
	if warning := workshop.OnlyThisMachine(app.Origins[0]); warning != "" {
		fmt.Fprintln(out, "  "+warning)
	}
	if strings.HasPrefix(app.Origins[0], "https://") {
		local = app.Origins[0]
	}
	link = local + "/present/" + state.PresenterKey
	fmt.Fprintf(out, "Join code: %s\nPresenter link (keep it to yourself): %s\n", state.Code, link)
	if len(app.Chats.Models().Priceable()) > 1 {
		budgets := r.Budgets(state)
		each, total := describeBudget(budgets.Each), describeBudget(budgets.Room)
		fmt.Fprintf(out, "Budget on real models: %s for each participant, %s for the room\n", each, total)
	}
	fmt.Fprintln(out)
	return r, link, nil
}

func describeBudget(tokens int) string {
	if tokens == 0 {
		return "no limit"
	}
	return prose.Count(tokens, "token")
}

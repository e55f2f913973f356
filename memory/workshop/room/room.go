// Package room runs a workshop: who is in it, what they watch, and their fair share of one key and one laptop.
// All that must outlast a restart, or be the same on several servers, is kept in the database.
package room

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"runtime"
	"strings"

	"memplay/memory/chat"
	"memplay/memory/chat/documents"
)

// Config is what the operator sets. A budget is a number of tokens, 0 for none, or ByDefault.
type Config struct {
	// Code is the join code, or empty for one that is made up.
	Code               string
	Budget, RoomBudget int
	// Parallel is the most calls to real models at once.
	Parallel int
	// StorageMB is the most that each participant's chats may hold, or 0 for no limit.
	StorageMB int
}

// Room is one workshop.
type Room struct {
	Config
	store documents.Store
	chats *chat.Service

	attempts         *attempts
	model, processor *fairQueue
	uploads          *fairQueue
	reservations     reservations
}

// State is the room as every server sees it.
type State struct {
	// ID changes when a new workshop starts.
	ID           string `json:"id"`
	Code         string `json:"code"`
	PresenterKey string `json:"presenter_key"`
	// Secret signs the participants' tokens.
	Secret string `json:"secret"`
	// Broadcast is the id of the presenter's chat that everyone may watch, or empty.
	Broadcast string `json:"broadcast,omitempty"`
	// Stamp is that chat's Stamp, so that a later chat with the same id stays private.
	Stamp int64 `json:"stamp,omitempty"`
	// View is how the presenter is looking at that chat, in the words of the page's address.
	View string `json:"view,omitempty"`
	// Removed lists the seats whose tokens no longer hold. It is one text, with spaces, so that a State can be compared.
	Removed string          `json:"removed,omitempty"`
	Changed *changedBudgets `json:"budgets,omitempty"`
}

// Open returns the workshop that the store holds, or starts one. chats is the presenter's service.
func Open(ctx context.Context, store documents.Store, chats *chat.Service, config Config) (*Room, error) {
	r := &Room{
		Config:    config,
		store:     store,
		chats:     chats,
		attempts:  newAttempts(),
		model:     newFairQueue(config.Parallel),
		uploads:   newFairQueue(mostSeats),
		processor: newFairQueue(max(1, runtime.GOMAXPROCS(0)/2)), // the rest are left for turns
	}
	_, err := r.state().Revise(ctx, func(s *State) error {
		if s.ID == "" {
			*s = newState(rand.Text())
		}
		if s.Changed != nil && s.Changed.Flags != r.flags() {
			s.Changed = nil
		}
		return nil
	})
	return r, err
}

func newState(presenterKey string) State {
	// People copy the code from a projector, so it leaves out characters that look like others.
	code := strings.NewReplacer("I", "", "O", "", "S", "", "Z", "", "2", "", "5", "").Replace(rand.Text() + rand.Text())[:6]
	return State{ID: randomID(), Code: code, PresenterKey: presenterKey, Secret: rand.Text()}
}

func randomID() string { return strings.ToLower(rand.Text()[:16]) }

func (r *Room) state() documents.Doc[State] { return documents.Doc[State]{Store: r.store, Key: "room"} }

// State returns the room as it is now.
func (r *Room) State(ctx context.Context) (State, error) {
	s, err := r.state().Read(ctx)
	s.Code = cmp.Or(r.Code, s.Code)
	return s, err
}

// Broadcast lets everyone watch one of the presenter's chats, or with an empty id, none.
func (r *Room) Broadcast(ctx context.Context, id string) error {
	var stamp int64
	if id != "" {
		c, err := r.chats.Get(ctx, id)
		if err != nil {
			return err
		}
		stamp = c.Stamp
	}
	_, err := r.state().Revise(ctx, func(s *State) error {
		s.Broadcast, s.Stamp, s.View = id, stamp, ""
		return nil
	})
	return err
}

// ShareView records how the presenter is looking at a chat, if that is the one being broadcast.
func (r *Room) ShareView(ctx context.Context, chatID, view string) error {
	s, err := r.State(ctx)
	if err != nil || s.Broadcast != chatID || s.View == view {
		return err
	}
	_, err = r.state().Revise(ctx, func(s *State) error {
		s.View = view
		return nil
	})
	return err
}

// ErrNoBroadcast says that there is nothing to follow.
var ErrNoBroadcast = errors.New("the presenter is not broadcasting")

// Watched returns the chat that is being broadcast.
func (r *Room) Watched(ctx context.Context) (*chat.Chat, error) {
	s, err := r.State(ctx)
	if err != nil {
		return nil, err
	}
	c, err := r.chats.Get(ctx, s.Broadcast)
	if errors.Is(err, chat.ErrNotFound) || err == nil && c.Stamp != s.Stamp {
		return nil, ErrNoBroadcast
	}
	return c, err
}

// StartOver begins a new workshop, with a new code and fresh budgets. The old participants are shut out, and their names and chats deleted.
func (r *Room) StartOver(ctx context.Context) error {
	seats, err := r.Seats(ctx)
	if err != nil {
		return err
	}
	_, err = r.state().Revise(ctx, func(s *State) error {
		*s = newState(s.PresenterKey)
		return nil
	})
	if err != nil || len(seats) == 0 {
		return err
	}
	for _, seat := range seats {
		err = errors.Join(err, seat.Chats().DeleteAll(ctx))
	}
	_, clearErr := r.seats(seats[0].workshop).Revise(ctx, func(seats *[]Seat) error {
		*seats = nil
		return nil
	})
	return errors.Join(err, clearErr)
}

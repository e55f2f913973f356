package room

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Errors of joining and of tokens.
var (
	ErrWrongCode    = errors.New("that is not this workshop's code; check it with the presenter")
	ErrTooManyTries = errors.New("there have been too many wrong codes; wait a minute and try again")
	ErrNotJoined    = errors.New(
		"join the workshop first: open its link, or send its code to POST /api/join and the token as Authorization: Bearer",
	)
)

const (
	mostSeats   = 1000
	longestName = 40
)

// Arrival is someone who asks to join.
type Arrival struct {
	// Address is what wrong codes are limited by.
	Address    string
	Code, Name string
	// Browser is a secret that their browser keeps, or empty.
	// In one workshop, one secret always gets the same seat, and so the same budget.
	Browser string
}

// Join returns the token of the arrival's seat, and makes the seat if there is none.
func (r *Room) Join(ctx context.Context, a Arrival) (token string, err error) {
	s, err := r.State(ctx)
	if err != nil {
		return "", err
	}
	if err := r.attempts.try(a.Address, same(PlainCode(a.Code), PlainCode(s.Code))); err != nil {
		return "", err
	}
	id := s.sign("browser " + cmp.Or(a.Browser, randomID()))[:16]
	name := prose.Excerpt(a.Name, longestName)
	_, err = r.seats(s.ID).Revise(ctx, func(seats *[]Seat) error {
		switch i := slices.IndexFunc(*seats, func(seat Seat) bool { return seat.ID == id }); {
		case i >= 0 && s.hasRemoved(id):
			return memory.InputError("your earlier seat is being removed; try again in a moment")
		case i >= 0:
			(*seats)[i].Name = cmp.Or(name, (*seats)[i].Name)
		case len(*seats) == mostSeats:
			return memory.InputError("the room is full, with 1,000 participants")
		default:
			*seats = append(*seats, Seat{ID: id, Name: cmp.Or(name, guestName(*seats))})
		}
		return nil
	})
	if err == nil && s.hasRemoved(id) {
		err = r.setRemoved(ctx, id, false)
	}
	return s.token(id), err
}

// guestName is one that no seat has.
func guestName(seats []Seat) string {
	for n := len(seats) + 1; ; n++ {
		if name := fmt.Sprint("Guest ", n); !slices.ContainsFunc(seats, func(s Seat) bool { return s.Name == name }) {
			return name
		}
	}
}

// Remove signs a participant out, and deletes their name and their chats. What they spent stays in the ledger.
// It is safe to repeat.
func (r *Room) Remove(ctx context.Context, id string) error {
	seats, err := r.Seats(ctx)
	hasID := func(seat Seat) bool { return seat.ID == id }
	i := slices.IndexFunc(seats, hasID)
	if err != nil || i < 0 {
		return err
	}
	if err := r.setRemoved(ctx, id, true); err != nil {
		return err
	}
	if err := seats[i].Chats().DeleteAll(ctx); err != nil {
		return err
	}
	_, err = r.seats(seats[i].workshop).Revise(ctx, func(seats *[]Seat) error {
		*seats = slices.DeleteFunc(*seats, hasID)
		return nil
	})
	return err
}

func (s State) hasRemoved(id string) bool { return slices.Contains(strings.Fields(s.Removed), id) }

func (r *Room) setRemoved(ctx context.Context, id string, removed bool) error {
	_, err := r.state().Revise(ctx, func(s *State) error {
		ids := slices.DeleteFunc(strings.Fields(s.Removed), func(other string) bool { return other == id })
		if removed {
			ids = append(ids, id)
		}
		s.Removed = strings.Join(ids, " ")
		return nil
	})
	return err
}

// PlainCode drops the differences of case, spaces and dashes.
func PlainCode(code string) string {
	return strings.NewReplacer(" ", "", "-", "").Replace(prose.Fold(code))
}

func (s State) token(id string) string { return id + "." + s.sign(id) }

func (s State) sign(text string) string {
	signature := hmac.New(sha256.New, []byte(s.Secret))
	signature.Write([]byte(text))
	return hex.EncodeToString(signature.Sum(nil)[:16])
}

// Identify returns the seat of a participant's token, or of the presenter's key.
func (r *Room) Identify(ctx context.Context, token string) (Seat, error) {
	s, err := r.State(ctx)
	if err != nil {
		return Seat{}, err
	}
	switch id, _, _ := strings.Cut(token, "."); {
	case s.PresenterKey != "" && same(token, s.PresenterKey):
		return Seat{room: r, workshop: s.ID, Budgets: r.Budgets(s)}, nil
	case id != "" && same(token, s.token(id)) && !s.hasRemoved(id):
		return Seat{ID: id, room: r, workshop: s.ID, Budgets: r.Budgets(s)}, nil
	}
	return Seat{}, ErrNotJoined
}

func same(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }

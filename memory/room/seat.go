package room

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/prose"
	"memplay/memory/shelf"
)

// Errors of joining and of tokens.
var (
	ErrWrongCode    = errors.New("that is not this workshop's code; check it with the presenter")
	ErrTooManyTries = errors.New("there have been too many wrong codes; wait a minute and try again")
	ErrNotJoined    = errors.New("join the workshop first: open its link, or send its code to POST /api/join and the token as Authorization: Bearer")
)

// Seat is someone's place in the room.
type Seat struct {
	// ID is empty for the presenter, whose chats are those of the person who runs the server.
	ID string `json:"id"`
	// Name is set only in the list of Seats.
	Name string `json:"name"`

	room     *Room
	workshop string
}

// Presents reports whether this is the presenter.
func (s Seat) Presents() bool { return s.ID == "" }

// Room returns the room that the seat is in.
func (s Seat) Room() *Room { return s.room }

// Chats returns the service through which they reach their own chats, and no others.
func (s Seat) Chats() *chat.Service {
	pace := func(ctx context.Context) (func(), error) { return s.room.processor.enter(ctx, s.ID, func(int) {}) }
	person := chat.Person{ID: s.ID, Gate: s, Pace: pace}
	if !s.Presents() {
		person.Quota = s.room.StorageMB << 20
	}
	return s.room.chats.For(person)
}

// StartUpload waits until the seat has no other upload under way, so that one person cannot fill the server's memory with many.
func (s Seat) StartUpload(ctx context.Context) (done func(), err error) {
	return s.room.uploads.enter(ctx, s.ID, func(int) {})
}

const (
	mostSeats   = 1000
	longestName = 40
)

func (r *Room) seats(workshop string) shelf.Doc[[]Seat] {
	return shelf.Doc[[]Seat]{Shelf: r.shelf, Key: "seats/" + workshop}
}

// Seats lists the participants in the order in which they joined.
func (r *Room) Seats(ctx context.Context) ([]Seat, error) {
	s, err := r.State(ctx)
	if err != nil {
		return nil, err
	}
	seats, err := r.seats(s.ID).Read(ctx)
	for i := range seats {
		seats[i].room, seats[i].workshop = r, s.ID
	}
	return seats, err
}

// Join gives a new participant their token. Wrong codes are limited by client, which is its address.
func (r *Room) Join(ctx context.Context, client, code, name string) (token string, err error) {
	s, err := r.State(ctx)
	if err != nil {
		return "", err
	}
	if err := r.attempts.try(client, same(PlainCode(code), PlainCode(s.Code))); err != nil {
		return "", err
	}
	id := randomID()
	_, err = r.seats(s.ID).Revise(ctx, func(seats *[]Seat) error {
		if len(*seats) == mostSeats {
			return memory.InputError("the room is full, with 1,000 participants")
		}
		*seats = append(*seats, Seat{ID: id, Name: cmp.Or(prose.Excerpt(name, longestName), fmt.Sprint("Guest ", len(*seats)+1))})
		return nil
	})
	return s.token(id), err
}

// PlainCode drops the differences of case, spaces and dashes.
func PlainCode(code string) string {
	return strings.NewReplacer(" ", "", "-", "").Replace(prose.Fold(code))
}

func (s State) token(id string) string {
	signature := hmac.New(sha256.New, []byte(s.Secret))
	signature.Write([]byte(id))
	return id + "." + hex.EncodeToString(signature.Sum(nil)[:16])
}

// Identify returns the seat of a participant's token, or of the presenter's key.
func (r *Room) Identify(ctx context.Context, token string) (Seat, error) {
	s, err := r.State(ctx)
	if err != nil {
		return Seat{}, err
	}
	switch id, _, _ := strings.Cut(token, "."); {
	case s.PresenterKey != "" && same(token, s.PresenterKey):
		return Seat{room: r, workshop: s.ID}, nil
	case id != "" && same(token, s.token(id)):
		return Seat{ID: id, room: r, workshop: s.ID}, nil
	}
	return Seat{}, ErrNotJoined
}

func same(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }

package room

import (
	"context"

	"memplay/memory/chat"
	"memplay/memory/chat/documents"
)

// Seat is someone's place in the room.
type Seat struct {
	// ID is empty for the presenter, whose chats are those of the person who runs the server.
	ID string `json:"id"`
	// Name is set only in the list of Seats.
	Name string `json:"name"`
	// Budgets are as they were when the seat was identified.
	Budgets Budgets `json:"-"`

	room     *Room
	workshop string
}

// Presents reports whether this is the presenter.
func (s Seat) Presents() bool { return s.ID == "" }

// Room returns the room that the seat is in.
func (s Seat) Room() *Room { return s.room }

// Chats returns the service through which they reach their own chats, and no others.
func (s Seat) Chats() *chat.Service {
	scheduler := func(ctx context.Context) (func(), error) { return s.room.processor.enter(ctx, s.ID, func(int) {}) }
	person := chat.Person{ID: s.ID, Limiter: s, Scheduler: scheduler}
	if !s.Presents() {
		person.Quota, person.CheckSeat = s.room.StorageMB<<20, s.check
	}
	return s.room.chats.For(person)
}

// check fails if the seat has been removed, or its workshop has ended.
func (s Seat) check(ctx context.Context) error {
	state, err := s.room.State(ctx)
	if err == nil && (state.ID != s.workshop || state.hasRemoved(s.ID)) {
		return ErrNotJoined
	}
	return err
}

// StartUpload waits until the seat has no other upload under way, so that one person cannot fill the server's memory with many.
func (s Seat) StartUpload(ctx context.Context) (done func(), err error) {
	return s.room.uploads.enter(ctx, s.ID, func(int) {})
}

func (r *Room) seats(workshop string) documents.Doc[[]Seat] {
	return documents.Doc[[]Seat]{Store: r.store, Key: "seats/" + workshop}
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

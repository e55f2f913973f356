package chat

import (
	"context"
	"sync/atomic"
	"time"

	"memplay/memory"
	"memplay/memory/chat/documents"
	"memplay/memory/formats/sizedcache"
	"memplay/memory/model"
	"memplay/memory/model/keylock"
)

// Config is what a Service works with.
type Config struct {
	Store    Store
	Models   *model.Catalog
	Searcher memory.Searcher
	// Defaults are the settings of a new chat.
	Defaults memory.Settings
	// TTL is how long a chat may be idle. With 0, only chats that have their own expire.
	TTL time.Duration
}

// Service is all that one person can do with their chats.
type Service struct {
	store    Store
	models   *model.Catalog
	searcher memory.Searcher
	defaults memory.Settings
	// chosenModels replace those of defaults for the person who runs the server, once they have connected some.
	chosenModels *atomic.Pointer[ModelChoice]
	ttl          time.Duration
	now          func() time.Time

	person Person
	// precondition may refuse a change, given the chat as it is then. It may be nil.
	precondition func(*Chat) error
	locks        *keylock.Locks[Ref]
	// open caches decoded chats with their token counts. An entry is used only if its revision matches the store's.
	open *sizedcache.Cache[Ref, *Chat]
}

// NewService returns the service of the person who runs the server.
func NewService(c Config) *Service {
	return &Service{
		store:        c.Store,
		models:       c.Models,
		searcher:     c.Searcher,
		defaults:     c.Defaults,
		chosenModels: &atomic.Pointer[ModelChoice]{},

		ttl:   c.TTL,
		now:   time.Now,
		locks: &keylock.Locks[Ref]{},
		open:  sizedcache.New[Ref](openChatsBudget, (*Chat).heapSize),
	}
}

// Person is an owner of chats, with the limits on what they share with others. Only ID is required.
type Person struct {
	ID        string
	Limiter   model.Limiter
	Scheduler memory.Scheduler
	// Quota is the most that the Size of their chats may add up to, or 0 for no limit.
	Quota int
	// CheckSeat fails if they have lost their place in a workshop.
	CheckSeat func(context.Context) error
}

// For returns the service of another person, over the same store.
func (s *Service) For(p Person) *Service {
	theirs := *s
	theirs.person = p
	return &theirs
}

// PersonalDocument returns the named document of the service's person.
func PersonalDocument[T any](s *Service, name string) documents.Doc[T] {
	return documents.Doc[T]{Store: s.store, Key: name + "/" + s.person.ID}
}

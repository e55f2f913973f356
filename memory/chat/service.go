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

// Service is all that one person can do with their chats. It reads them itself, and has a part for each kind of change.
type Service struct {
	*repository
	Manager
	TurnRunner
	MemoryEditor
	ProbeTracker
	LabAccess
}

func serviceOver(r repository) *Service {
	return &Service{
		repository:   &r,
		Manager:      Manager{repository: &r},
		TurnRunner:   TurnRunner{repository: &r},
		MemoryEditor: MemoryEditor{repository: &r},
		ProbeTracker: ProbeTracker{repository: &r},
		LabAccess:    LabAccess{repository: &r},
	}
}

// NewService returns the service of the person who runs the server.
func NewService(c Config) *Service {
	return serviceOver(repository{
		store:        c.Store,
		models:       c.Models,
		searcher:     c.Searcher,
		defaults:     c.Defaults,
		chosenModels: &atomic.Pointer[ModelChoice]{},

		ttl:   c.TTL,
		now:   time.Now,
		locks: &keylock.Locks[Ref]{},
		open:  sizedcache.New[Ref](openChatsBudget, (*Chat).heapSize),
	})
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
	theirs := *s.repository
	theirs.person = p
	return serviceOver(theirs)
}

// PersonalDocument returns the named document of the service's person.
func PersonalDocument[T any](s *Service, name string) documents.Doc[T] {
	return documents.Doc[T]{Store: s.store, Key: name + "/" + s.person.ID}
}

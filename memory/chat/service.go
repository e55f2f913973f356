package chat

import (
	"context"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// Config is what a Service works with.
type Config struct {
	Store    Store
	Models   *model.Catalog
	Searcher memory.Searcher
	// Defaults are the settings of a new chat.
	Defaults memory.Settings
	// Prices hold until the user sets their own.
	Prices lab.Prices
	// TTL is how long a chat may be idle. With 0, only chats that have their own expire.
	TTL time.Duration
}

// Service reads and changes chats. Changes to one chat take turns; reads never wait for them.
type Service struct {
	store    Store
	models   *model.Catalog
	searcher memory.Searcher
	defaults memory.Settings
	prices   lab.Prices
	ttl      time.Duration
	now      func() time.Time

	locks locks
	// open spares a chat from being decoded and counted again. A revision says if it is still current.
	open *lru.Cache[string, *Chat]
}

const openChats = 256

// NewService returns a service over c's store.
func NewService(c Config) *Service {
	open, _ := lru.New[string, *Chat](openChats) // fails only on a size below 1
	return &Service{store: c.Store, models: c.Models, searcher: c.Searcher, defaults: c.Defaults, prices: c.Prices, ttl: c.TTL, now: time.Now, open: open}
}

// Models returns the models on offer.
func (s *Service) Models() *model.Catalog { return s.models }

// Defaults returns the settings of a new chat.
func (s *Service) Defaults() memory.Settings { return s.defaults }

// Get returns a chat as it is now.
func (s *Service) Get(ctx context.Context, id string) (*Chat, error) {
	c, err := s.load(ctx, id)
	if err == nil && s.expired(c.Head) && !s.locks.held(id) {
		return nil, ErrNotFound
	}
	return c, err
}

// Ping reports whether the store can be read.
func (s *Service) Ping(ctx context.Context) error {
	if _, err := s.store.Head(ctx, "-"); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

func (s *Service) load(ctx context.Context, id string) (*Chat, error) {
	head, err := s.store.Head(ctx, id)
	if err != nil {
		return nil, err
	}
	if c, ok := s.open.Get(id); ok && c.Revision == head.Revision {
		return c, nil
	}
	record, err := s.store.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	c, err := decode(record)
	if err == nil {
		s.open.Add(id, c)
	}
	return c, err
}

// change waits for the chat, lets edit work on a draft of it, and saves the draft.
func (s *Service) change(ctx context.Context, id string, edit func(*draft) error) (*Chat, error) {
	unlock, err := s.locks.acquire(ctx, id)
	if err != nil {
		return nil, err
	}
	defer unlock()

	c, err := s.load(ctx, id)
	if err != nil {
		return nil, err
	}
	if s.expired(c.Head) {
		return nil, ErrNotFound
	}
	d := s.draftOf(c)
	if err := edit(d); err != nil {
		return nil, err
	}
	return d.save(ctx)
}

// Busy reports whether a turn or another change is running on the chat.
func (s *Service) Busy(id string) bool { return s.locks.held(id) }

func (s *Service) crew(c *Chat) model.Crew {
	return model.Crew{Catalog: s.models, Cache: s.store, Owner: c.ID, Index: c.index, Searcher: s.searcher}
}

package chat

import (
	"cmp"
	"context"
	"errors"
	"time"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/model/search"
	"memplay/memory/policy"
)

// openChatsBudget is in bytes, by the estimate of Chat.heapSize.
const openChatsBudget = 256 << 20

// Ref names one of the person's chats.
func (s *Service) Ref(id string) Ref { return Ref{Owner: s.person.ID, ID: id} }

// Models returns the models on offer.
func (s *Service) Models() *model.Catalog { return s.models }

// TTL is how long a chat that has none of its own may be idle, or 0 for any time.
func (s *Service) TTL() time.Duration { return s.ttl }

// Defaults returns the settings of a new chat.
func (s *Service) Defaults() memory.Settings {
	if chosen := s.chosenModels.Load(); chosen != nil && s.person.ID == "" {
		return policy.SuitedToSummarizer(chosen.applyTo(s.defaults))
	}
	return s.defaults
}

// Get returns a chat as it is now.
func (s *Service) Get(ctx context.Context, id string) (*Chat, error) {
	c, err := s.load(ctx, id)
	if err != nil || !s.expired(c.Head) {
		return c, err
	}
	if busy, err := s.Busy(ctx, id); !busy {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return c, nil
}

// Ping reports whether the store can be read. It gives up sooner than other work does, because a load balancer waits for it.
func (s *Service) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_, err := s.store.Head(ctx, Ref{})
	if errors.Is(err, context.DeadlineExceeded) {
		return StoreError("the database cannot be reached, or has not answered in 3 seconds")
	}
	return unlessMissing(err)
}

func (s *Service) load(ctx context.Context, id string) (*Chat, error) {
	if !validID.MatchString(id) {
		return nil, ErrNotFound
	}
	head, err := s.store.Head(ctx, s.Ref(id))
	if err != nil {
		return nil, err
	}
	if c, ok := s.open.Get(s.Ref(id)); ok && c.Revision == head.Revision {
		return c, nil
	}
	record, err := s.store.Load(ctx, s.Ref(id))
	if err != nil {
		return nil, err
	}
	c, err := decode(ctx, record)
	if err == nil {
		s.open.Add(s.Ref(id), c)
	}
	return c, err
}

// change waits for the chat, lets edit work on a draft of it, and saves the draft.
func (s *Service) change(ctx context.Context, id string, edit func(*draft) error) (*Chat, error) {
	unlock, err := s.lock(ctx, id)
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
	if s.precondition != nil {
		if err := s.precondition(c); err != nil {
			return nil, err
		}
	}
	limit, _, err := s.sizeLimitFor(ctx, id)
	if err != nil {
		return nil, err
	}
	d := s.draftOf(c, limit)
	if err := edit(d); err != nil {
		return nil, err
	}
	return d.save(ctx)
}

// lock waits for this server's other changes to the chat, and then for those of other servers.
func (s *Service) lock(ctx context.Context, id string) (unlock func(), err error) {
	if !validID.MatchString(id) {
		return nil, ErrNotFound
	}
	unlockHere, err := s.locks.Acquire(ctx, s.Ref(id))
	if err != nil {
		return nil, err
	}
	release, err := s.store.Hold(ctx, s.Ref(id))
	if err != nil {
		unlockHere()
		return nil, err
	}
	return func() { release(); unlockHere() }, nil
}

// Busy reports whether a turn or another change is running on the chat, on any server.
func (s *Service) Busy(ctx context.Context, id string) (bool, error) {
	if here := s.locks.Held(s.Ref(id)); here || !validID.MatchString(id) {
		return here, nil
	}
	return s.store.Held(ctx, s.Ref(id))
}

func (s *Service) client(c *Chat) model.Client {
	client := model.Client{
		Catalog:  s.models,
		Cache:    s.store,
		Limiter:  s.person.Limiter,
		Owner:    c.Ref().String(),
		Name:     c.ID,
		Index:    c.index,
		Searcher: s.searcher,
	}
	if c.offline {
		client.Searcher = search.Corpus{}
	}
	return client
}

// GetWhenIdle returns a chat once any turn or other change that is running has ended.
func (s *Service) GetWhenIdle(ctx context.Context, id string) (*Chat, error) {
	unlock, err := s.lock(ctx, id)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return s.load(ctx, id)
}

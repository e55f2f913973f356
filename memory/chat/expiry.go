package chat

import (
	"context"
	"errors"
)

// Sweep deletes everyone's chats that have been idle too long. They are out of reach even before it runs.
func (s *Service) Sweep(ctx context.Context) error {
	heads, err := s.store.Idle(ctx, s.now(), s.ttl)
	for _, h := range heads {
		err = errors.Join(err, s.removeIfExpired(ctx, h.Ref()))
	}
	return err
}

// removeIfExpired spares a chat that is in the middle of a change.
func (s *Service) removeIfExpired(ctx context.Context, ref Ref) error {
	unlock, _ := s.locks.try(ref)
	if unlock == nil {
		return nil
	}
	defer unlock()
	if held, err := s.store.Held(ctx, ref); held || err != nil {
		return err
	}
	// An expired chat takes no new change, so none can begin between here and its removal.
	head, err := s.store.Head(ctx, ref)
	if err == nil && s.expired(head) {
		err = s.remove(ctx, ref)
	}
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

func (s *Service) expired(h Head) bool {
	ttl := s.ttl
	if h.TTL > 0 {
		ttl = h.TTL
	}
	return ttl > 0 && s.now().Sub(h.Updated) >= ttl
}

package chat

import (
	"context"
	"errors"
)

// RemoveExpired deletes the chats that have been idle too long, unless the store does so itself. They are out of reach even before it runs.
func (s *Service) RemoveExpired(ctx context.Context) error {
	heads, err := s.store.Idle(ctx, s.now(), s.ttl)
	for _, h := range heads {
		err = errors.Join(err, s.removeIfExpired(ctx, h.Ref()))
	}
	return err
}

// removeIfExpired spares a chat that is in the middle of a change.
func (s *Service) removeIfExpired(ctx context.Context, ref Ref) error {
	if head, err := s.store.Head(ctx, ref); err != nil || !s.expired(head) {
		return unlessMissing(err)
	}
	unlock, _ := s.locks.Try(ref)
	if unlock == nil {
		return nil
	}
	defer unlock()
	if held, err := s.store.Held(ctx, ref); held || err != nil {
		return err
	}
	release, err := s.store.Hold(ctx, ref)
	if err != nil {
		return err
	}
	defer release()
	head, err := s.store.Head(ctx, ref)
	if err == nil && s.expired(head) {
		err = s.remove(ctx, ref)
	}
	return unlessMissing(err)
}

func unlessMissing(err error) error {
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

func (s *Service) remove(ctx context.Context, ref Ref) error {
	s.open.Remove(ref)
	return s.store.Delete(ctx, ref)
}

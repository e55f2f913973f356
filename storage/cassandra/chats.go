package cassandra

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"memplay/memory/chat"
)

// Write first stores a change's rows, which readers ignore until the head points at them, and then replaces the head.
func (s *Store) Write(ctx context.Context, c chat.Change) error {
	old, err := s.head(ctx, c.Ref(), nil)
	if err != nil && !errors.Is(err, chat.ErrNotFound) {
		return err
	}
	if err := c.CheckBase(old.Revision); err != nil {
		return err
	}
	next := head{Head: c.Head, generation: old.generation, tip: old.tip, life: s.lifeOf(c.Head), refreshed: old.refreshed}
	if c.Base == 0 || c.Clear {
		next.generation = randomMarker()
		next.tip = 0
		next.refreshed = time.Now().UnixNano()
	}
	if err := s.prepare(ctx, c, old, &next); err != nil {
		return err
	}
	applied, err := s.commit(ctx, next, c.Current, c.Base)
	switch {
	case err != nil:
		return err
	case !applied:
		s.abandon(ctx, old, next)
		if c.Base == 0 {
			return chat.ErrExists
		}
		return chat.ErrConflict
	case c.Clear:
		err = s.removeBody(ctx, old)
	case c.Base != 0 && longer(old.life, next.life) != next.life:
		err = s.refresh(ctx, next, next.life)
	}
	if err != nil {
		slog.Warn("a change was saved, but rows that it outdates remain", "error", err)
	}
	return nil
}

// prepare writes the rows that next will point at, and updates next to match.
func (s *Store) prepare(ctx context.Context, c chat.Change, old head, next *head) (err error) {
	if next.generation != old.generation {
		err = s.addToOwned(ctx, *next)
	} else if old.needsRefresh(next.life) {
		// The old head must keep its rows until the swap has been made.
		next.refreshed = time.Now().UnixNano()
		err = s.refresh(ctx, *next, longer(old.life, next.life))
	}
	if err == nil && c.CacheFrom.ID != "" {
		err = s.copyCache(ctx, c.CacheFrom.String(), *next)
	}
	if err == nil {
		err = s.writeCache(ctx, *next, c.Answers)
	}
	if err != nil || len(c.Log) == 0 {
		return err
	}
	rows := make([]row, len(c.Log))
	for i, entry := range c.Log {
		rows[i] = row{commit: c.Revision, part: i, previous: next.tip, entry: entry}
	}
	next.tip = c.Revision
	return s.writeRows(ctx, *next, rows)
}

// abandon removes the rows of a write that lost a race. Any that stay are never read.
func (s *Store) abandon(ctx context.Context, old, lost head) {
	err := s.exec(ctx, `DELETE FROM log WHERE chat = ? AND generation = ? AND commit_id = ?`, lost.key(), lost.generation, lost.Revision)
	if lost.generation != old.generation {
		err = errors.Join(err, s.removeFromOwned(ctx, lost))
	}
	if err != nil {
		slog.Warn("the rows of a change that was refused could not be removed", "error", err)
	}
}

// Load returns a whole chat as of one moment.
func (s *Store) Load(ctx context.Context, ref chat.Ref) (r chat.Record, err error) {
	// A clear or a delete can take rows away while they are being read.
	for range 3 {
		h, err := s.head(ctx, ref, (*[]byte)(&r.Current))
		if err != nil {
			return r, err
		}
		rows, err := s.readRows(ctx, h)
		if err != nil {
			return r, err
		}
		after, err := s.head(ctx, ref, nil)
		if err != nil {
			return r, err
		}
		if log, whole := chain(rows, h.tip); whole && after.generation == h.generation {
			r.Head, r.Log = h.Head, log
			return r, nil
		}
	}
	return r, chat.StoreError("part of this chat is missing from the database (Cassandra); repair the keyspace, or restore it from a backup")
}

// Delete removes a chat with its log and its cache entries.
func (s *Store) Delete(ctx context.Context, ref chat.Ref) error {
	for {
		h, err := s.head(ctx, ref, nil)
		if err != nil {
			return err
		}
		uncancelled := context.WithoutCancel(ctx)
		change := s.session.Query(`DELETE FROM heads WHERE chat = ? IF revision = ?`, h.key(), h.Revision)
		applied, err := s.swap(uncancelled, change, s.revisionOf(h), 0)
		if err != nil {
			return err
		}
		if applied {
			return s.removeBody(uncancelled, h)
		}
	}
}

func (s *Store) removeBody(ctx context.Context, h head) error {
	err := errors.Join(
		s.exec(ctx, `DELETE FROM log WHERE chat = ? AND generation = ?`, h.key(), h.generation),
		s.exec(ctx, `DELETE FROM cache WHERE owner = ?`, h.key()))
	if err != nil {
		return fmt.Errorf("the text of %s (generation %d) remains: %w", h.key(), h.generation, err)
	}
	return s.removeFromOwned(ctx, h)
}

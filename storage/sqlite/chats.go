package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"memplay/memory/chat"
)

// Write applies a change if the chat is still at the change's base revision.
func (s *Store) Write(ctx context.Context, c chat.Change) error {
	key := c.Ref().String()
	return transact(ctx, s.write, func(tx *sql.Tx) error {
		if err := writeHead(ctx, tx, c); err != nil {
			return err
		}
		if c.Clear {
			if _, err := tx.ExecContext(ctx, `DELETE FROM entries WHERE chat = ?1; DELETE FROM cache WHERE owner = ?1`, key); err != nil {
				return err
			}
		}
		if c.CacheFrom.ID != "" {
			if _, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO cache SELECT ?, key, value FROM cache WHERE owner = ?`, key, c.CacheFrom.String()); err != nil {
				return err
			}
		}
		for _, entry := range c.Log {
			_, err := tx.ExecContext(ctx, `INSERT INTO entries SELECT ?1, coalesce(max(seq), 0) + 1, ?2 FROM entries WHERE chat = ?1`, key, string(entry))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func writeHead(ctx context.Context, tx *sql.Tx, c chat.Change) error {
	var stored int64
	err := tx.QueryRowContext(ctx, `SELECT revision FROM chats WHERE id = ?`, c.Ref().String()).Scan(&stored)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if err := c.CheckBase(stored); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO chats (`+headColumns+`, current) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
		ON CONFLICT (id) DO UPDATE SET title = ?3, turns = ?4, tokens = ?5, revision = ?6, updated = ?7, ttl = ?8, current = ?9`,
		c.Ref().String(), c.Owner, c.Title, c.Turns, c.Tokens, c.Revision, c.Updated.UnixNano(), c.TTL, string(c.Current))
	return err
}

const headColumns = `id, owner, title, turns, tokens, revision, updated, ttl`

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func head(ctx context.Context, q querier, ref chat.Ref) (chat.Head, error) {
	rows, err := q.QueryContext(ctx, `SELECT `+headColumns+` FROM chats WHERE id = ? AND owner = ?`, ref.String(), ref.Owner)
	heads, err := collect(rows, err, scanHead)
	if err != nil {
		return chat.Head{}, err
	}
	if len(heads) == 0 {
		return chat.Head{}, chat.ErrNotFound
	}
	return heads[0], nil
}

func scanHead(rows *sql.Rows) (h chat.Head, err error) {
	var updated int64
	err = rows.Scan(&h.ID, &h.Owner, &h.Title, &h.Turns, &h.Tokens, &h.Revision, &updated, &h.TTL)
	h.ID, h.Updated = strings.TrimPrefix(h.ID, h.Owner+"/"), time.Unix(0, updated)
	return h, err
}

// Head returns a chat's head.
func (s *Store) Head(ctx context.Context, ref chat.Ref) (chat.Head, error) {
	return head(ctx, s.read, ref)
}

// List returns an owner's heads, the latest change first.
func (s *Store) List(ctx context.Context, owner string) ([]chat.Head, error) {
	rows, err := s.read.QueryContext(ctx, `SELECT `+headColumns+` FROM chats WHERE owner = ? ORDER BY updated DESC`, owner)
	return collect(rows, err, scanHead)
}

// Idle returns the chats that have outlived their TTL, or else the given one if that is not 0.
func (s *Store) Idle(ctx context.Context, now time.Time, ttl time.Duration) ([]chat.Head, error) {
	rows, err := s.read.QueryContext(ctx, `SELECT `+headColumns+` FROM chats WHERE ? - updated >= coalesce(nullif(ttl, 0), nullif(?, 0))`, now.UnixNano(), ttl)
	return collect(rows, err, scanHead)
}

// Load returns a whole chat as of one moment.
func (s *Store) Load(ctx context.Context, ref chat.Ref) (r chat.Record, err error) {
	id := ref.String()
	err = transact(ctx, s.read, func(tx *sql.Tx) error {
		if r.Head, err = head(ctx, tx, ref); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, `SELECT current FROM chats WHERE id = ?`, id).Scan((*[]byte)(&r.Current)); err != nil {
			return err
		}
		rows, err := tx.QueryContext(ctx, `SELECT entry FROM entries WHERE chat = ? ORDER BY seq`, id)
		r.Log, err = collect(rows, err, func(rows *sql.Rows) (entry json.RawMessage, err error) {
			err = rows.Scan((*[]byte)(&entry))
			return entry, err
		})
		return err
	})
	return r, err
}

// Delete removes a chat with its log and its cache entries.
func (s *Store) Delete(ctx context.Context, ref chat.Ref) error {
	return transact(ctx, s.write, func(tx *sql.Tx) error {
		if _, err := head(ctx, tx, ref); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM chats WHERE id = ?1; DELETE FROM cache WHERE owner = ?1`, ref.String())
		return err
	})
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error is the one to report
		return explain(err)
	}
	return explain(tx.Commit())
}

// collect takes the two results of a query.
func collect[T any](rows *sql.Rows, err error, scan func(*sql.Rows) (T, error)) ([]T, error) {
	if err != nil {
		return nil, explain(err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, explain(rows.Err())
}

// Hold has nothing to wait for, because a file serves one server.
func (s *Store) Hold(context.Context, chat.Ref) (release func(), err error) { return func() {}, nil }

// Held is never true, for the same reason.
func (s *Store) Held(context.Context, chat.Ref) (bool, error) { return false, nil }

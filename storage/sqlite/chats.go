package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"memplay/memory/chat"
)

// Write applies a change if the chat is still at the change's base revision.
func (s *Store) Write(ctx context.Context, c chat.Change) error {
	return transact(ctx, s.write, func(tx *sql.Tx) error {
		if err := writeHead(ctx, tx, c); err != nil {
			return err
		}
		if c.Clear {
			if _, err := tx.ExecContext(ctx, `DELETE FROM entries WHERE chat = ?1; DELETE FROM cache WHERE owner = ?1`, c.ID); err != nil {
				return err
			}
		}
		if c.CacheFrom != "" {
			if _, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO cache SELECT ?, key, value FROM cache WHERE owner = ?`, c.ID, c.CacheFrom); err != nil {
				return err
			}
		}
		for _, entry := range c.Log {
			_, err := tx.ExecContext(ctx, `INSERT INTO entries SELECT ?1, coalesce(max(seq), 0) + 1, ?2 FROM entries WHERE chat = ?1`, c.ID, string(entry))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func writeHead(ctx context.Context, tx *sql.Tx, c chat.Change) error {
	var stored int64
	err := tx.QueryRowContext(ctx, `SELECT revision FROM chats WHERE id = ?`, c.ID).Scan(&stored)
	switch {
	case err != nil && !errors.Is(err, sql.ErrNoRows):
		return err
	case stored == c.Base:
	case c.Base == 0:
		return chat.ErrExists
	case stored == 0:
		return chat.ErrNotFound
	default:
		return chat.ErrConflict
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO chats (`+headColumns+`, current) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT (id) DO UPDATE SET title = ?2, turns = ?3, revision = ?4, updated = ?5, ttl = ?6, current = ?7`,
		c.ID, c.Title, c.Turns, c.Revision, c.Updated.UnixNano(), c.TTL, string(c.Current))
	return err
}

const headColumns = `id, title, turns, revision, updated, ttl`

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func head(ctx context.Context, q querier, id string) (chat.Head, error) {
	rows, err := q.QueryContext(ctx, `SELECT `+headColumns+` FROM chats WHERE id = ?`, id)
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
	err = rows.Scan(&h.ID, &h.Title, &h.Turns, &h.Revision, &updated, &h.TTL)
	h.Updated = time.Unix(0, updated)
	return h, err
}

// Head returns a chat's head.
func (s *Store) Head(ctx context.Context, id string) (chat.Head, error) { return head(ctx, s.read, id) }

// List returns every head, the latest change first.
func (s *Store) List(ctx context.Context) ([]chat.Head, error) {
	rows, err := s.read.QueryContext(ctx, `SELECT `+headColumns+` FROM chats ORDER BY updated DESC`)
	return collect(rows, err, scanHead)
}

// Load returns a whole chat as of one moment.
func (s *Store) Load(ctx context.Context, id string) (r chat.Record, err error) {
	err = transact(ctx, s.read, func(tx *sql.Tx) error {
		if r.Head, err = head(ctx, tx, id); err != nil {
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
func (s *Store) Delete(ctx context.Context, id string) error {
	return transact(ctx, s.write, func(tx *sql.Tx) error {
		if _, err := head(ctx, tx, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM chats WHERE id = ?1; DELETE FROM cache WHERE owner = ?1`, id)
		return err
	})
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error is the one to report
		return err
	}
	return tx.Commit()
}

// collect takes the two results of a query.
func collect[T any](rows *sql.Rows, err error, scan func(*sql.Rows) (T, error)) ([]T, error) {
	if err != nil {
		return nil, err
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
	return all, rows.Err()
}

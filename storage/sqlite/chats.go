package sqlite

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"memplay/memory/chat"
)

const headColumns = `id, owner, title, turns, tokens, size, revision, updated, ttl`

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
	err = rows.Scan(&h.ID, &h.Owner, &h.Title, &h.Turns, &h.Tokens, &h.Size, &h.Revision, &updated, &h.TTL)
	h.ID = strings.TrimPrefix(h.ID, h.Owner+"/")
	h.Updated = time.Unix(0, updated)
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

// Idle returns the chats that have outlived their TTL. ttl applies to those that have none of their own, unless it is 0.
func (s *Store) Idle(ctx context.Context, now time.Time, ttl time.Duration) ([]chat.Head, error) {
	const query = `SELECT ` + headColumns + ` FROM chats WHERE ? - updated >= coalesce(nullif(ttl, 0), nullif(?, 0))`
	rows, err := s.read.QueryContext(ctx, query, now.UnixNano(), ttl)
	return collect(rows, err, scanHead)
}

// Load returns a whole chat as of one moment.
func (s *Store) Load(ctx context.Context, ref chat.Ref) (r chat.Record, err error) {
	var chunks []chunk
	var current packedCurrent
	err = transact(ctx, s.read.DB, func(tx *sql.Tx) error {
		if r.Head, err = head(ctx, tx, ref); err != nil {
			return err
		}
		var log int64
		row := tx.QueryRowContext(ctx, `SELECT current, large_current, log FROM chats WHERE id = ?`, ref.String())
		if err := row.Scan(&current.plain, &current.compressed, &log); err != nil {
			return err
		}
		rows, err := tx.QueryContext(ctx, `SELECT compressed, data FROM chunks WHERE log = ? ORDER BY seq`, log)
		chunks, err = collect(rows, err, func(rows *sql.Rows) (c chunk, err error) {
			err = rows.Scan(&c.compressed, &c.data)
			return c, err
		})
		return err
	})
	if err == nil {
		r.Current, err = current.unpack()
	}
	if err == nil {
		r.Log, err = unpack(chunks)
	}
	return r, err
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

// collect scans every row. rows and err are what a query returned.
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

// Held is always false, because only one server uses a file.
func (s *Store) Held(context.Context, chat.Ref) (bool, error) { return false, nil }

package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"memplay/memory/chat"
)

// Cached returns a stored answer, or nil.
func (s *Store) Cached(ctx context.Context, owner, key string) ([]byte, error) {
	return scanOptional(s.read.QueryRowContext(ctx, `SELECT value FROM cache WHERE owner = ? AND key = ?`, owner, key))
}

func scanOptional(row *sql.Row) (value []byte, err error) {
	err = row.Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, explain(err)
}

// Cache stores an answer.
func (s *Store) Cache(ctx context.Context, owner, key string, value []byte) error {
	_, err := s.write.ExecContext(ctx, `INSERT OR REPLACE INTO cache VALUES (?, ?, ?)`, owner, key, value)
	return explain(err)
}

// fillCache stores the cache entries that a change brings, a few at a time.
func (s *Store) fillCache(ctx context.Context, c chat.Change) error {
	owner := c.Ref().String()
	for _, answer := range c.Answers {
		if err := s.Cache(ctx, owner, answer.Key, answer.Value); err != nil {
			return err
		}
	}
	if c.CacheFrom.ID == "" {
		return nil
	}
	const query = `INSERT OR REPLACE INTO cache SELECT ?, key, value FROM cache WHERE owner = ? AND key > ? ORDER BY key LIMIT ? RETURNING key`
	for after := ""; ; {
		rows, err := s.write.QueryContext(ctx, query, owner, c.CacheFrom.String(), after, rowsAtOnce)
		copied, err := collect(rows, err, func(rows *sql.Rows) (key string, err error) {
			err = rows.Scan(&key)
			return key, err
		})
		if err != nil || len(copied) == 0 {
			return err
		}
		after = slices.Max(copied)
	}
}

func (s *Store) emptyCache(ctx context.Context, owner string) error {
	return s.repeatWhileChanging(ctx, `DELETE FROM cache WHERE rowid IN (SELECT rowid FROM cache WHERE owner = ? LIMIT ?)`, owner, rowsAtOnce)
}

package sqlite

import (
	"context"
	"database/sql"
	"errors"
)

// Cached returns a stored answer, or nil.
func (s *Store) Cached(ctx context.Context, owner, key string) ([]byte, error) {
	return optional(s.read.QueryRowContext(ctx, `SELECT value FROM cache WHERE owner = ? AND key = ?`, owner, key))
}

func optional(row *sql.Row) (value []byte, err error) {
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

package sqlite

import (
	"context"
	"database/sql"
)

// Document returns what is under a key, or nil.
func (s *Store) Document(ctx context.Context, key string) ([]byte, error) {
	return document(ctx, s.read, key)
}

// Revise replaces a document with what edit makes of it.
func (s *Store) Revise(ctx context.Context, key string, edit func([]byte) ([]byte, error)) error {
	return transact(ctx, s.write, func(tx *sql.Tx) error {
		value, err := document(ctx, tx, key)
		if err == nil {
			value, err = edit(value)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT OR REPLACE INTO documents VALUES (?, ?)`, key, string(value))
		}
		return err
	})
}

func document(ctx context.Context, q querier, key string) ([]byte, error) {
	return scanOptional(q.QueryRowContext(ctx, `SELECT value FROM documents WHERE key = ?`, key))
}

package cassandra

import (
	"context"
	"hash/crc32"
	"time"
)

// Document returns what is under a key, or nil.
func (s *Store) Document(ctx context.Context, key string) (value []byte, err error) {
	err = scanOptional(ctx, s.idempotent(`SELECT value FROM documents WHERE key = ?`, key), &value)
	return value, err
}

// Revise replaces a document with what edit makes of it, and starts again if another server got there first.
func (s *Store) Revise(ctx context.Context, key string, edit func([]byte) ([]byte, error)) error {
	lock := &s.revising[crc32.ChecksumIEEE([]byte(key))%uint32(len(s.revising))]
	for {
		lock.Lock()
		applied, err := s.reviseOnce(ctx, key, edit)
		lock.Unlock()
		if applied || err != nil {
			return err
		}
		if err := backOff(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
}

func (s *Store) reviseOnce(ctx context.Context, key string, edit func([]byte) ([]byte, error)) (applied bool, err error) {
	var (
		version *int64
		value   []byte
	)
	if err := scanOptional(ctx, s.idempotent(`SELECT version, value FROM documents WHERE key = ?`, key), &version, &value); err != nil {
		return false, err
	}
	if value, err = edit(value); err != nil {
		return false, err
	}
	next := randomMarker()
	change := s.session.Query(`UPDATE documents SET version = ?, value = ? WHERE key = ? IF version = ?`, next, value, key, version)
	readVersion := s.session.Query(`SELECT version FROM documents WHERE key = ?`, key)
	// The request cannot cancel this: once the change is sent, the caller must learn whether it was applied.
	return s.swap(context.WithoutCancel(ctx), change, readVersion, next)
}

package cassandra

import (
	"context"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory/chat"
	"memplay/memory/formats"
)

// Cached returns a stored answer, or nil.
func (s *Store) Cached(ctx context.Context, owner, key string) (value []byte, err error) {
	err = scanOptional(ctx, s.idempotent(`SELECT value FROM cache WHERE owner = ? AND key = ?`, owner, key), &value)
	return value, err
}

const insertCached = `INSERT INTO cache (owner, key, value) VALUES (?, ?, ?) USING TTL ?`

// Cache stores an answer for as long as the other rows of the chat that owns it.
// If the owner is not a chat, the answer lasts as long as the rows of a chat with the server's TTL.
func (s *Store) Cache(ctx context.Context, owner, key string, value []byte) error {
	life := s.lifeOf(chat.Head{})
	if err := scanOptional(ctx, s.idempotent(`SELECT life FROM heads WHERE chat = ?`, owner), &life); err != nil {
		return err
	}
	return s.exec(ctx, insertCached, owner, key, value, 2*life)
}

func (s *Store) copyCache(ctx context.Context, from string, to head) error {
	query := s.idempotent(`SELECT key, value FROM cache WHERE owner = ?`, from)
	all, err := collect(ctx, query, func(row gocql.Scanner, a *formats.Answer) error {
		return row.Scan(&a.Key, (*[]byte)(&a.Value))
	})
	if err != nil {
		return err
	}
	return s.writeCache(ctx, to, all)
}

func (s *Store) writeCache(ctx context.Context, to head, entries []formats.Answer) error {
	return inBatches(ctx, s.session, entries, func(b *gocql.Batch, a formats.Answer) int {
		b.Query(insertCached, to.key(), a.Key, []byte(a.Value), 2*to.life)
		return len(a.Value)
	})
}

package cassandra

import (
	"context"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory/chat"
	"memplay/memory/transcript"
)

// Cached returns a stored answer, or nil.
func (s *Store) Cached(ctx context.Context, owner, key string) (value []byte, err error) {
	err = optional(ctx, s.plain(`SELECT value FROM cache WHERE owner = ? AND key = ?`, owner, key), &value)
	return value, err
}

const insertCached = `INSERT INTO cache (owner, key, value) VALUES (?, ?, ?) USING TTL ?`

// Cache stores an answer for as long as its chat's other rows, or if its owner is no chat, as long as those of one with the server's TTL.
func (s *Store) Cache(ctx context.Context, owner, key string, value []byte) error {
	life := s.lifeOf(chat.Head{})
	if err := optional(ctx, s.plain(`SELECT life FROM heads WHERE chat = ?`, owner), &life); err != nil {
		return err
	}
	return s.exec(ctx, insertCached, owner, key, value, 2*life)
}

func (s *Store) copyCache(ctx context.Context, from string, to head) error {
	all, err := collect(
		ctx,
		s.plain(`SELECT key, value FROM cache WHERE owner = ?`, from),
		func(row gocql.Scanner, a *transcript.Answer) error {
			return row.Scan(&a.Key, (*[]byte)(&a.Value))
		},
	)
	if err != nil {
		return err
	}
	return s.writeCache(ctx, to, all)
}

func (s *Store) writeCache(ctx context.Context, to head, entries []transcript.Answer) error {
	return inBatches(ctx, s.session, entries, func(b *gocql.Batch, a transcript.Answer) int {
		b.Query(insertCached, to.key(), a.Key, []byte(a.Value), 2*to.life)
		return len(a.Value)
	})
}

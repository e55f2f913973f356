package cassandra

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory/chat"
)

// head is a row of the table heads.
type head struct {
	chat.Head
	generation, tip int64
	life            int
	refreshed       int64
}

func (h head) key() string { return h.Ref().String() }

const headColumns = `chat, revision, owner, title, turns, tokens, size, updated, own_ttl, generation, tip, life, refreshed`

func scanHead(scan func(...any) error, h *head, more ...any) error {
	var updated, ttl int64
	columns := []any{
		&h.ID, &h.Revision, &h.Owner, &h.Title, &h.Turns, &h.Tokens, &h.Size, &updated, &ttl,
		&h.generation, &h.tip, &h.life, &h.refreshed,
	}
	err := scan(append(columns, more...)...)
	h.ID = strings.TrimPrefix(h.ID, h.Owner+"/")
	h.Updated = time.Unix(0, updated)
	h.TTL = time.Duration(ttl)
	return err
}

// head reads a chat's head. If current is not nil, it also reads the chat's current state into it.
func (s *Store) head(ctx context.Context, ref chat.Ref, current *[]byte) (h head, err error) {
	columns, more := headColumns, []any(nil)
	if current != nil {
		columns, more = columns+", current", []any{current}
	}
	// Cassandra refuses an empty key. An empty ref is still looked up, as "/", so that the query shows whether Cassandra answers.
	q := s.idempotent(`SELECT `+columns+` FROM heads WHERE chat = ?`, cmp.Or(ref.String(), "/"))
	err = scanHead(func(into ...any) error { return q.ScanContext(ctx, into...) }, &h, more...)
	if errors.Is(err, gocql.ErrNotFound) || err == nil && h.Ref() != ref {
		return head{}, chat.ErrNotFound
	}
	return h, explain(ctx, err)
}

// Head returns a chat's head.
func (s *Store) Head(ctx context.Context, ref chat.Ref) (chat.Head, error) {
	h, err := s.head(ctx, ref, nil)
	return h.Head, err
}

// commit makes next the head if the stored one still has the revision base, or with a base of 0 if there is none.
// Every column is written, so that the row expires as one.
func (s *Store) commit(ctx context.Context, next head, current []byte, base int64) (applied bool, err error) {
	values := []any{
		next.Revision, next.Owner, next.Title, next.Turns, next.Tokens, next.Size, next.Updated.UnixNano(), int64(next.TTL),
		next.generation, next.tip, next.life, next.refreshed, current, next.key(),
	}
	var expected *int64
	if base != 0 {
		expected = &base
	}
	// This is an UPDATE because an INSERT leaves a row marker, which would keep the TTL that it was first given.
	change := s.session.Query(
		`UPDATE heads USING TTL ? SET revision = ?, owner = ?, title = ?, turns = ?, tokens = ?, size = ?, updated = ?, own_ttl = ?,
		generation = ?, tip = ?, life = ?, refreshed = ?, current = ? WHERE chat = ? IF revision = ?`,
		slices.Concat([]any{next.life}, values, []any{expected})...)
	return s.swap(ctx, change, s.revisionOf(next), next.Revision)
}

func (s *Store) revisionOf(h head) *gocql.Query {
	return s.session.Query(`SELECT revision FROM heads WHERE chat = ?`, h.key())
}

// List returns an owner's heads, the latest change first. The table owned may name chats that are gone, but never lacks one.
func (s *Store) List(ctx context.Context, owner string) (heads []chat.Head, err error) {
	owned := s.idempotent(`SELECT chat FROM owned WHERE owner = ?`, owner+"/")
	keys, err := collect(ctx, owned, func(row gocql.Scanner, key *string) error { return row.Scan(key) })
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(slices.Compact(keys), 20) {
		query := s.idempotent(`SELECT `+headColumns+` FROM heads WHERE chat IN ?`, some)
		found, err := collect(ctx, query, func(row gocql.Scanner, h *head) error { return scanHead(row.Scan, h) })
		if err != nil {
			return nil, err
		}
		for _, h := range found {
			heads = append(heads, h.Head)
		}
	}
	slices.SortFunc(heads, func(a, b chat.Head) int { return b.Updated.Compare(a.Updated) })
	return heads, nil
}

func (s *Store) addToOwned(ctx context.Context, h head) error {
	const insert = `INSERT INTO owned (owner, chat, generation) VALUES (?, ?, ?) USING TTL ?`
	return s.exec(ctx, insert, h.Owner+"/", h.key(), h.generation, 2*h.life)
}

func (s *Store) removeFromOwned(ctx context.Context, h head) error {
	return s.exec(ctx, `DELETE FROM owned WHERE owner = ? AND chat = ? AND generation = ?`, h.Owner+"/", h.key(), h.generation)
}

package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"memplay/memory/chat"
)

// rowsAtOnce bounds a transaction on a large chat, because every other write waits for it.
const rowsAtOnce = 16

// Write applies a change if the chat is still at the change's base revision.
func (s *Store) Write(ctx context.Context, c chat.Change) error {
	chunks, current := pack(c.Log), packCurrent(c.Current)
	if c.Base == 0 || c.Clear {
		return s.writeNewLog(ctx, c, chunks, current)
	}
	if err := s.fillCache(ctx, c); err != nil {
		return err
	}
	return transact(ctx, s.write, func(tx *sql.Tx) error {
		log, err := s.logAtBase(ctx, tx, c)
		if err != nil {
			return err
		}
		if err := s.appendChunks(ctx, tx, log, chunks); err != nil {
			return err
		}
		return s.writeHead(ctx, tx, c, current, log)
	})
}

// writeNewLog writes a new log a few rows at a time, and only then points the chat at it, so that no reader sees part of it.
func (s *Store) writeNewLog(ctx context.Context, c chat.Change, chunks []chunk, current packedCurrent) error {
	fresh := looseLog{log: 1 + rand.Int64N(math.MaxInt64), chat: c.Ref().String()}
	err := transact(ctx, s.write, func(tx *sql.Tx) error {
		if _, err := s.logAtBase(ctx, tx, c); err != nil {
			return err
		}
		return fresh.insert(ctx, tx, time.Now().Unix())
	})
	if err != nil {
		return err
	}

	old := looseLog{chat: fresh.chat}
	if err = s.writeChunksAndCache(ctx, c, fresh.log, chunks); err == nil {
		err = transact(ctx, s.write, func(tx *sql.Tx) (err error) {
			if old.log, err = s.logAtBase(ctx, tx, c); err != nil {
				return err
			}
			if err := fresh.replace(ctx, tx, old); err != nil {
				return err
			}
			return s.writeHead(ctx, tx, c, current, fresh.log)
		})
	}
	switch {
	case err != nil:
		s.discard(ctx, fresh)
	case c.Base != 0:
		s.discard(ctx, old)
	}
	return err
}

func (s *Store) writeChunksAndCache(ctx context.Context, c chat.Change, log int64, chunks []chunk) error {
	for some := range slices.Chunk(chunks, rowsAtOnce) {
		if err := transact(ctx, s.write, func(tx *sql.Tx) error { return s.appendChunks(ctx, tx, log, some) }); err != nil {
			return err
		}
	}
	if c.Clear {
		if err := s.emptyCache(ctx, c.Ref().String()); err != nil {
			return err
		}
	}
	return s.fillCache(ctx, c)
}

// logAtBase returns the chat's log, or 0 if it has yet to be created. It refuses a change that was made on another revision.
func (s *Store) logAtBase(ctx context.Context, tx *sql.Tx, c chat.Change) (log int64, err error) {
	var revision int64
	err = tx.StmtContext(ctx, s.writes.readRevision).QueryRowContext(ctx, c.Ref().String()).Scan(&revision, &log)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	return log, c.CheckBase(revision)
}

func (s *Store) appendChunks(ctx context.Context, tx *sql.Tx, log int64, chunks []chunk) error {
	for _, c := range chunks {
		_, err := tx.StmtContext(ctx, s.writes.insertChunk).ExecContext(ctx, log, c.compressed, c.data)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) writeHead(ctx context.Context, tx *sql.Tx, c chat.Change, current packedCurrent, log int64) error {
	_, err := tx.StmtContext(ctx, s.writes.upsertHead).ExecContext(ctx,
		c.Ref().String(), c.Owner, c.Title, c.Turns, c.Tokens, c.Size, c.Revision, c.Updated.UnixNano(), c.TTL,
		current.plain, current.compressed, log)
	return err
}

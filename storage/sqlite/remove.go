package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"memplay/memory/chat"
)

// Delete removes a chat with its log and its cache entries.
func (s *Store) Delete(ctx context.Context, ref chat.Ref) error {
	gone := looseLog{chat: ref.String()}
	err := transact(ctx, s.write, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `DELETE FROM chats WHERE id = ? AND owner = ? RETURNING log`, gone.chat, ref.Owner).Scan(&gone.log)
		if errors.Is(err, sql.ErrNoRows) {
			return chat.ErrNotFound
		}
		if err != nil {
			return err
		}
		return gone.insert(ctx, tx, 0)
	})
	if err == nil {
		s.discard(ctx, gone)
	}
	return err
}

// looseLog is a log that no chat points at.
// It has a row in loose_logs until it is used or removed, so that it can be cleaned up if the process is killed.
type looseLog struct {
	log  int64
	chat string
}

func (l looseLog) insert(ctx context.Context, tx *sql.Tx, started int64) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO loose_logs VALUES (?, ?, ?)`, l.log, l.chat, started)
	return err
}

// replace marks l as in use, and marks old as loose unless its number is 0.
func (l looseLog) replace(ctx context.Context, tx *sql.Tx, old looseLog) error {
	err := tx.QueryRowContext(ctx, `DELETE FROM loose_logs WHERE log = ? AND started > 0 RETURNING log`, l.log).Scan(new(int64))
	if errors.Is(err, sql.ErrNoRows) {
		return chat.StoreError("saving took so long that another memplay took it for abandoned; try again")
	}
	if err != nil || old.log == 0 {
		return err
	}
	return old.insert(ctx, tx, 0)
}

// longestWrite is how long a new log may stay loose before it counts as left by a process that died.
const longestWrite = 10 * time.Minute

// discardLeftovers removes the loose logs that a killed process left behind.
func (s *Store) discardLeftovers(ctx context.Context) {
	const markAbandoned = `UPDATE loose_logs SET started = 0 WHERE started < ? RETURNING log, chat`
	rows, err := s.write.QueryContext(ctx, markAbandoned, time.Now().Add(-longestWrite).Unix())
	left, err := collect(rows, err, func(rows *sql.Rows) (l looseLog, err error) {
		err = rows.Scan(&l.log, &l.chat)
		return l, err
	})
	if err != nil {
		slog.Warn("what an interrupted change left in the database could not be removed", "error", err)
	}
	for _, l := range left {
		s.discard(ctx, l)
	}
}

// discard removes a loose log a few rows at a time, and its chat's cache entries if the chat is gone.
// If that fails, the next start tries again.
func (s *Store) discard(ctx context.Context, l looseLog) {
	ctx = context.WithoutCancel(ctx)
	err := errors.Join(
		s.repeatWhileChanging(ctx, `DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks WHERE log = ? LIMIT ?)`, l.log, rowsAtOnce),
		s.repeatWhileChanging(ctx, `DELETE FROM cache WHERE rowid IN (SELECT rowid FROM cache WHERE owner = ?1 LIMIT ?2)
			AND NOT EXISTS (SELECT 1 FROM chats WHERE id = ?1)`, l.chat, rowsAtOnce))
	if err == nil {
		_, err = s.write.ExecContext(ctx, `DELETE FROM loose_logs WHERE log = ?`, l.log)
	}
	if err := errors.Join(err, s.emptyWAL(ctx)); err != nil {
		slog.Warn("removed text may still be in the database's files", "chat", l.chat, "error", explain(err))
	}
}

func (s *Store) repeatWhileChanging(ctx context.Context, statement string, args ...any) error {
	for {
		result, err := s.write.ExecContext(ctx, statement, args...)
		if err != nil {
			return explain(err)
		}
		if changed, err := result.RowsAffected(); err != nil || changed == 0 {
			return err
		}
	}
}

// emptyWAL moves the write-ahead log into the file, because old versions of a page stay in it.
// The first pass holds up no writer, and leaves little for the second, which does.
func (s *Store) emptyWAL(ctx context.Context) error {
	const tries = 100
	for range tries {
		var busy bool
		for _, mode := range []string{"PASSIVE", "TRUNCATE"} {
			if err := s.checkpoint.QueryRowContext(ctx, `PRAGMA wal_checkpoint(`+mode+`)`).Scan(&busy, new(int), new(int)); err != nil {
				return err
			}
		}
		if !busy {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.New("a reader keeps the write-ahead log in use")
}

// Package sqlite keeps chats in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is a chat.Store with one writing connection and a pool of reading ones.
type Store struct {
	path   string
	write  *sql.DB
	writes writeStatements
	read   *preparingDB
	// checkpoint is apart from write, so that writes go on while it waits for the disk.
	checkpoint *sql.DB
	// reservation is nil unless a server has the file.
	reservation  *flock.Flock
	laterCleanup *time.Timer
}

const (
	readOnly = "mode=ro&_pragma=busy_timeout(5000)"
	// In WAL mode, NORMAL loses nothing when the process dies; a power cut may lose the last commits.
	readWrite = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
		"&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)"
	// A checkpoint that waits for a reader holds up every writer, so it gives up soon and is tried again.
	checkpointing = "mode=rw&_pragma=busy_timeout(10)&_pragma=synchronous(NORMAL)"
	readers       = 4
)

// Open creates the database or brings it up to date. It refuses, untouched,
// one that a newer version wrote or that belongs to another program.
func Open(ctx context.Context, path string) (*Store, error) {
	s, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the database %s: %w", path, explain(err))
	}
	return s, nil
}

func open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	s := &Store{path: path, read: &preparingDB{statements: map[string]*sql.Stmt{}}}
	if s.read.DB, err = connect(path, readOnly, readers); err != nil {
		return nil, err
	}
	if s.write, err = connect(path, readWrite, 1); err != nil {
		return nil, errors.Join(err, s.read.Close())
	}
	if s.checkpoint, err = connect(path, checkpointing, 1); err != nil {
		return nil, errors.Join(err, s.read.Close(), s.write.Close())
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if s.writes, err = prepareWrites(ctx, s.write); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.discardLeftovers(ctx)
	// A log that a killed process left just now looks like another process's write in progress, so look again once it is old enough.
	s.laterCleanup = time.AfterFunc(longestWrite+time.Second, func() { s.discardLeftovers(context.WithoutCancel(ctx)) })
	return s, nil
}

// createPrivately makes an empty file if there is none, because SQLite would let everyone read it.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

func connect(path, options string, connections int) (*sql.DB, error) {
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", dsn.String())
	if err == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return db, err
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, s.write, files)
	if err != nil {
		return err
	}
	sources := migrator.ListSources()
	latest := sources[len(sources)-1].Version
	if version, err := s.versionIfOurs(ctx, latest); err != nil || version == latest {
		return err
	}
	// Several commands may find the database new at once. Each waits its turn, and the later ones find nothing left to do.
	lock := flock.New(s.path + "-setup")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	defer os.Remove(lock.Path())
	if _, err := migrator.Up(ctx); err != nil {
		return err
	}
	// After a checkpoint the file is a complete database without its write-ahead log, however the process ends.
	_, err = s.write.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

// versionIfOurs uses a reading connection, because the writer changes the file as soon as it connects.
func (s *Store) versionIfOurs(ctx context.Context, latest int64) (version int64, err error) {
	var tables, versioned, ours int
	const countTables = `SELECT count(*), count(*) FILTER (WHERE name = 'goose_db_version'), count(*) FILTER (WHERE name = 'chats')
		FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'`
	err = s.read.QueryRowContext(ctx, countTables).Scan(&tables, &versioned, &ours)
	if err == nil && versioned > 0 {
		err = s.read.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	}
	switch {
	case err != nil:
		return 0, err
	case version > latest:
		const tooNew = "a newer memplay wrote it (format %d; this one reads up to %d); upgrade memplay, or name another file with --db"
		return 0, fmt.Errorf(tooNew, version, latest)
	case tables > versioned && (ours == 0 || versioned == 0):
		return 0, errors.New("it belongs to another program; name another file with --db")
	}
	return version, nil
}

// Close closes the writer last, so that it can fold the write-ahead log into the file.
func (s *Store) Close() error {
	if s.laterCleanup != nil {
		s.laterCleanup.Stop()
	}
	err := errors.Join(s.read.Close(), s.checkpoint.Close(), s.write.Close())
	if s.reservation != nil {
		err = errors.Join(err, s.reservation.Unlock())
	}
	return err
}

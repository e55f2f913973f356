// Package storage opens the database that --db names. Nothing outside it knows which kind that is.
package storage

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/storage/cassandra"
	"memplay/storage/sqlite"
)

// Store is an open database.
type Store interface {
	chat.Store
	io.Closer
}

// Open takes the path of a SQLite file, nothing for the default one, or cassandra://HOSTS/KEYSPACE.
// It returns the name that it used, which holds no secret. ttl is that of chats which have none of their own.
func Open(ctx context.Context, name string, ttl time.Duration, getenv func(string) string) (Store, string, error) {
	if strings.HasPrefix(name, cassandra.Scheme) {
		store, err := cassandra.Open(ctx, name, ttl, getenv)
		if err != nil {
			return nil, "", err
		}
		return store, name, nil
	}
	path, err := sqlitePath(name)
	if err != nil {
		return nil, "", err
	}
	store, err := sqlite.Open(ctx, path)
	if err != nil {
		return nil, "", err
	}
	return store, path, nil
}

func sqlitePath(name string) (string, error) {
	if strings.Contains(name, "://") || strings.HasPrefix(strings.ToLower(name), "cassandra:") {
		return "", memory.InputError("--db must be the path of a SQLite file, or cassandra://HOSTS/KEYSPACE")
	}
	if name != "" {
		return name, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a database with --db", err)
	}
	return filepath.Join(dir, "memplay", "memplay.db"), nil
}

// ReserveForServer fails if the store takes only one server and has one already. sole is true for such a store.
func ReserveForServer(ctx context.Context, store Store) (sole bool, err error) {
	if file, ok := store.(*sqlite.Store); ok {
		return true, file.ReserveForServer(ctx)
	}
	return false, nil
}

// Backup copies the database with a name such as Open takes to a new file, and returns the name that it used.
func Backup(ctx context.Context, name, target string) (source string, err error) {
	if strings.HasPrefix(name, cassandra.Scheme) {
		return "", memory.InputError("memplay backs up only SQLite files; for Cassandra, run nodetool snapshot on each node")
	}
	if source, err = sqlitePath(name); err != nil {
		return "", err
	}
	return source, sqlite.Backup(ctx, source, target)
}

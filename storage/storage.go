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
	switch {
	case strings.HasPrefix(name, cassandra.Scheme):
		store, err := cassandra.Open(ctx, name, ttl, getenv)
		if err != nil {
			return nil, "", err
		}
		return store, name, nil
	case strings.Contains(name, "://") || strings.HasPrefix(strings.ToLower(name), "cassandra:"):
		return nil, "", memory.InputError("--db must be the path of a SQLite file, or cassandra://HOSTS/KEYSPACE")
	case name == "":
		dir, err := os.UserConfigDir()
		if err != nil {
			return nil, "", fmt.Errorf("%w; name a database with --db", err)
		}
		name = filepath.Join(dir, "memplay", "memplay.db")
	}
	store, err := sqlite.Open(ctx, name)
	if err != nil {
		return nil, "", err
	}
	return store, name, nil
}

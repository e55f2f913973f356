package chat

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"memplay/memory/model"
)

// Errors that a Store returns and a Service passes on.
var (
	ErrNotFound = errors.New("there is no such chat; it may have been deleted or have expired")
	ErrExists   = errors.New("a chat with this id already exists; choose another id")
	ErrConflict = errors.New("another server changed this chat at the same time; try again")
)

// Store keeps each chat as a small head, which is replaced, and a log, which only grows.
// It does not look inside the JSON.
type Store interface {
	// Write applies the whole change or none of it.
	Write(ctx context.Context, c Change) error
	Head(ctx context.Context, id string) (Head, error)
	Load(ctx context.Context, id string) (Record, error)
	// List returns every head, the latest change first.
	List(ctx context.Context) ([]Head, error)
	// Delete removes a chat with its cache entries.
	Delete(ctx context.Context, id string) error
	model.Cache
	Shelf
}

// Shelf keeps small documents that belong to no chat.
type Shelf interface {
	// Document returns nil if there is none under the key.
	Document(ctx context.Context, key string) ([]byte, error)
	// Revise replaces a document, or nil, with what edit makes of it, as one step. It may call edit more than once.
	Revise(ctx context.Context, key string, edit func(old []byte) ([]byte, error)) error
}

// Head is what is known of a chat without reading its log.
type Head struct {
	ID    string
	Title string
	Turns int
	// Revision is a new random number after every write, and never 0.
	Revision int64
	Updated  time.Time
	// TTL is the chat's own idle limit, or 0 to follow the server's.
	TTL time.Duration
}

// Record is a chat as it is stored.
type Record struct {
	Head
	Current json.RawMessage
	Log     []json.RawMessage
}

// Change replaces a chat's head and current state, and appends to its log.
type Change struct {
	Record
	// Base is the revision that the change was made on, or 0 to create the chat.
	Base int64
	// Clear first empties the log and the chat's cache entries.
	Clear bool
	// CacheFrom names a chat whose cache entries are copied to this one.
	CacheFrom string
}

package chat

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"memplay/memory/chat/documents"
	"memplay/memory/formats"
	"memplay/memory/model"
)

// Errors that a Store returns and a Service passes on.
var (
	ErrNotFound = errors.New("there is no such chat; it may have been deleted or have expired")
	ErrExists   = errors.New("a chat with this id already exists; choose another id")
	ErrConflict = errors.New("another server changed this chat at the same time; try again")
)

// StoreError is a failure of the database itself. Its text says what to check, and is fit to show.
type StoreError string

func (e StoreError) Error() string { return string(e) }

// Store keeps each chat as a small head, which is replaced, and a log, which only grows.
// It does not look inside the JSON.
type Store interface {
	// Hold waits until no other server is changing the chat, and keeps them waiting until release. It only
	// spares them a conflict: Write's check of the revision is what keeps a chat whole.
	Hold(ctx context.Context, ref Ref) (release func(), err error)
	// Held reports whether any server, this one included, has a hold on the chat.
	Held(ctx context.Context, ref Ref) (bool, error)
	// Write applies the whole change or none of it.
	Write(ctx context.Context, c Change) error
	Head(ctx context.Context, ref Ref) (Head, error)
	Load(ctx context.Context, ref Ref) (Record, error)
	// List returns an owner's heads, the latest change first.
	List(ctx context.Context, owner string) ([]Head, error)
	// Idle returns the chats of any owner that have outlived their TTL, or else the given one if that is not 0.
	// A store that removes them by itself returns none.
	Idle(ctx context.Context, now time.Time, ttl time.Duration) ([]Head, error)
	// Delete removes a chat with its cache entries.
	Delete(ctx context.Context, ref Ref) error
	model.Cache
	documents.Store
}

// Ref names a chat. Each owner has ids of their own, so nobody can name another's chat.
type Ref struct{ Owner, ID string }

// String is unique to the chat, and owns its cache entries.
func (r Ref) String() string { return strings.TrimPrefix(r.Owner+"/"+r.ID, "/") }

// Head is what is known of a chat without reading its log.
type Head struct {
	// Owner is empty for the person who runs the server.
	Owner string
	ID    string
	Title string
	Turns int
	// Tokens is what its calls have used, in and out and whatever the model, since it was made or cleared.
	Tokens int
	// Size is the bytes that it holds before compression, with every version of its summary.
	Size int
	// Revision is a new random number after every write, and never 0.
	Revision int64
	Updated  time.Time
	// TTL is the chat's own idle limit, or 0 to follow the server's.
	TTL time.Duration
}

// NewRevision returns the Revision of a head that is about to be written.
func NewRevision() int64 { return 1 + rand.Int64N(math.MaxInt64) }

// Ref names the chat.
func (h Head) Ref() Ref { return Ref{Owner: h.Owner, ID: h.ID} }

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
	// CacheFrom names a chat whose cache entries are copied to this one, if it is set.
	CacheFrom Ref
	// Answers are added to the chat's cache entries.
	Answers []formats.Answer
}

// CheckBase refuses the change unless it was made on the stored revision, which is 0 if there is no such chat.
func (c Change) CheckBase(stored int64) error {
	switch {
	case stored == c.Base:
		return nil
	case c.Base == 0:
		return ErrExists
	case stored == 0:
		return ErrNotFound
	}
	return ErrConflict
}

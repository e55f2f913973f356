package cassandra

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory/chat"
)

const (
	errUnreachable = chat.StoreError(
		"the database (Cassandra) cannot be reached or is too busy; nothing that was saved is lost, so try again in a moment",
	)
	errUnsettled = chat.StoreError("the database (Cassandra) cannot be reached, and may have saved this change; reload before you try again")
	errRefused   = chat.StoreError("the database (Cassandra) refused a statement; memplay's log has its reason")
)

// explain puts words that are fit to show in front of a driver's error.
func explain(ctx context.Context, err error) error {
	refusal, answered := errors.AsType[gocql.RequestError](err)
	switch {
	case err == nil || errors.Is(err, gocql.ErrNotFound):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case answered && refusal.Code() >= gocql.ErrCodeSyntax:
		return fmt.Errorf("%w: %w", errRefused, err)
	}
	return fmt.Errorf("%w: %w", errUnreachable, err)
}

// plain is a statement that can safely be tried on a second node.
func (s *Store) plain(statement string, values ...any) *gocql.Query {
	return s.session.Query(statement, values...).Idempotent(true).RetryPolicy(onAnotherNode{})
}

// onAnotherNode retries once, and not after a silence, which has taken long enough.
type onAnotherNode struct{}

func (onAnotherNode) Attempt(q gocql.RetryableQuery) bool { return q.Attempts() < 2 }

func (onAnotherNode) GetRetryType(err error) gocql.RetryType {
	if errors.Is(err, gocql.ErrTimeoutNoResponse) {
		return gocql.Rethrow
	}
	return gocql.RetryNextHost
}

func (s *Store) exec(ctx context.Context, statement string, values ...any) error {
	return explain(ctx, s.plain(statement, values...).ExecContext(ctx))
}

// collect reads every row of a query.
func collect[T any](ctx context.Context, q *gocql.Query, scan func(gocql.Scanner, *T) error) (all []T, err error) {
	rows := q.IterContext(ctx).Scanner()
	for err == nil && rows.Next() {
		var row T
		err = scan(rows, &row)
		all = append(all, row)
	}
	return all, explain(ctx, errors.Join(err, rows.Err()))
}

// swap runs a lightweight transaction that sets a row's marker, such as its revision, to ours, or with 0 deletes the row.
// One that fails after it was sent may have been applied, so the marker is then read in a way that settles it.
func (s *Store) swap(ctx context.Context, change, marker *gocql.Query, ours int64) (applied bool, err error) {
	applied, err = change.MapScanCASContext(ctx, map[string]any{})
	if err == nil || errors.Is(err, gocql.ErrNoConnections) {
		return applied, explain(ctx, err)
	}
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	for {
		var now int64
		if unread := marker.Consistency(gocql.Serial).ScanContext(settling, &now); unread == nil || errors.Is(unread, gocql.ErrNotFound) {
			if now == ours {
				return true, nil
			}
			return false, explain(ctx, err)
		}
		if backOff(settling, 100*time.Millisecond) != nil {
			return false, fmt.Errorf("%w: %w", errUnsettled, err)
		}
	}
}

func randomMarker() int64 { return 1 + rand.Int64N(math.MaxInt64) }

// backOff waits a little while, of a random length so that rivals do not meet again.
func backOff(ctx context.Context, about time.Duration) error {
	select {
	case <-time.After(about/2 + rand.N(about)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// optional leaves its destinations as they are if there is no row.
func optional(ctx context.Context, q *gocql.Query, into ...any) error {
	if err := q.ScanContext(ctx, into...); !errors.Is(err, gocql.ErrNotFound) {
		return explain(ctx, err)
	}
	return nil
}

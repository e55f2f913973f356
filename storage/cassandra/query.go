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

// explain wraps a driver's error in a chat.StoreError, whose message can be shown to the user.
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

// idempotent returns a query that can safely be tried again on a second node.
func (s *Store) idempotent(statement string, values ...any) *gocql.Query {
	return s.session.Query(statement, values...).Idempotent(true).RetryPolicy(onAnotherNode{})
}

// onAnotherNode retries once, but not after a time-out with no response, which has already taken long enough.
type onAnotherNode struct{}

func (onAnotherNode) Attempt(q gocql.RetryableQuery) bool { return q.Attempts() < 2 }

func (onAnotherNode) GetRetryType(err error) gocql.RetryType {
	if errors.Is(err, gocql.ErrTimeoutNoResponse) {
		return gocql.Rethrow
	}
	return gocql.RetryNextHost
}

func (s *Store) exec(ctx context.Context, statement string, values ...any) error {
	return explain(ctx, s.idempotent(statement, values...).ExecContext(ctx))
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
// A transaction that fails after it was sent may still have been applied. A serial read of the marker then finds out whether it was.
func (s *Store) swap(ctx context.Context, change, marker *gocql.Query, ours int64) (applied bool, err error) {
	applied, err = change.MapScanCASContext(ctx, map[string]any{})
	if err == nil || errors.Is(err, gocql.ErrNoConnections) {
		return applied, explain(ctx, err)
	}
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	for {
		var now int64
		if readErr := marker.Consistency(gocql.Serial).ScanContext(settling, &now); readErr == nil || errors.Is(readErr, gocql.ErrNotFound) {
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

// backOff waits for a random time near about, so that competing servers do not retry at the same moment.
func backOff(ctx context.Context, about time.Duration) error {
	select {
	case <-time.After(about/2 + rand.N(about)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// scanOptional reads one row, and leaves its destinations as they are if there is none.
func scanOptional(ctx context.Context, q *gocql.Query, into ...any) error {
	if err := q.ScanContext(ctx, into...); !errors.Is(err, gocql.ErrNotFound) {
		return explain(ctx, err)
	}
	return nil
}

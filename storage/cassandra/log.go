package cassandra

import (
	"context"
	"encoding/json"
	"slices"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
)

// row is one entry of a chat's log.
type row struct {
	commit   int64
	part     int
	previous int64
	entry    []byte
}

func (s *Store) readRows(ctx context.Context, h head) ([]row, error) {
	query := s.idempotent(`SELECT commit_id, part, previous, entry FROM log WHERE chat = ? AND generation = ?`, h.key(), h.generation)
	return collect(ctx, query, func(from gocql.Scanner, r *row) error { return from.Scan(&r.commit, &r.part, &r.previous, &r.entry) })
}

func (s *Store) writeRows(ctx context.Context, h head, rows []row) error {
	return inBatches(ctx, s.session, rows, func(b *gocql.Batch, r row) int {
		b.Query(`INSERT INTO log (chat, generation, commit_id, part, previous, entry) VALUES (?, ?, ?, ?, ?, ?) USING TTL ?`,
			h.key(), h.generation, r.commit, r.part, r.previous, r.entry, 2*h.life)
		return len(r.entry)
	})
}

// batchBytes is far below the largest write that Cassandra takes.
const batchBytes = 512 << 10

// inBatches writes rows of one partition, for which a batch is a single write. add returns the size of what it added.
func inBatches[T any](ctx context.Context, session *gocql.Session, rows []T, add func(*gocql.Batch, T) int) error {
	for len(rows) > 0 {
		batch := session.Batch(gocql.UnloggedBatch)
		for size := 0; size < batchBytes && len(rows) > 0; rows = rows[1:] {
			size += 100 + add(batch, rows[0])
		}
		if err := batch.ExecContext(ctx); err != nil {
			return explain(ctx, err)
		}
	}
	return nil
}

// chain follows the commits back from tip, and returns their entries in order. Within a commit, rows are in order already.
func chain(rows []row, tip int64) (log []json.RawMessage, whole bool) {
	commits := map[int64][]row{}
	for _, r := range rows {
		commits[r.commit] = append(commits[r.commit], r)
	}
	for tip != 0 {
		commit := commits[tip]
		if commit == nil {
			return nil, false
		}
		for _, r := range slices.Backward(commit) {
			log = append(log, r.entry)
		}
		tip = commit[0].previous
	}
	slices.Reverse(log)
	return log, true
}

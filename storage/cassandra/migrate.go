package cassandra

import (
	"context"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory"
)

//go:embed schema.cql
var schema string

const format = 4

// migrate changes nothing in a keyspace that is up to date, so that a server needs no right to create tables after the first start.
func migrate(ctx context.Context, session *gocql.Session, keyspace string) error {
	var version int
	quoted := `"` + keyspace + `"`
	err := session.Query(`SELECT version FROM `+quoted+`.memplay_format WHERE key = 'format'`).ScanContext(ctx, &version)
	refusal, refused := errors.AsType[gocql.RequestError](err)
	switch absent := errors.Is(err, gocql.ErrNotFound) || refused && refusal.Code() == gocql.ErrCodeInvalid; {
	case version > format:
		const tooNew = "a newer memplay wrote the keyspace %s (format %d; this one reads up to %d); upgrade memplay, or name another"
		return memory.Invalid(tooNew, keyspace, version, format)
	case err == nil && version < format:
		return upgrade(ctx, session, keyspace)
	case !absent:
		return err
	}

	statements := strings.Split(strings.TrimSuffix(strings.ReplaceAll(schema, "KEYSPACE", quoted), ";\n"), ";\n")
	const findKeyspace = `SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name = ?`
	if err := session.Query(findKeyspace, keyspace).ScanContext(ctx, new(string)); errors.Is(err, gocql.ErrNotFound) {
		const create = `CREATE KEYSPACE IF NOT EXISTS %s WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': %d}`
		statements = slices.Insert(statements, 0, fmt.Sprintf(create, quoted, replicas(session.GetHosts())))
	}
	statements = append(statements, fmt.Sprintf(`INSERT INTO %s.memplay_format (key, version) VALUES ('format', %d)`, quoted, format))
	for _, statement := range statements {
		if err := session.Query(statement).ExecContext(ctx); err != nil {
			return err
		}
	}
	return nil
}

// upgrade takes a keyspace from any earlier format. Only format 1 lacks a column, and later ones differ just in their logs.
// It is safe to repeat.
// The rows stay as they are, and a chat gets its size at its next change.
func upgrade(ctx context.Context, session *gocql.Session, keyspace string) error {
	const findSize = `SELECT column_name FROM system_schema.columns WHERE keyspace_name = ? AND table_name = 'heads' AND column_name = 'size'`
	err := session.Query(findSize, keyspace).ScanContext(ctx, new(string))
	if errors.Is(err, gocql.ErrNotFound) {
		err = session.Query(`ALTER TABLE "` + keyspace + `".heads ADD size bigint`).ExecContext(ctx)
	}
	if err != nil {
		return err
	}
	return session.Query(`UPDATE "`+keyspace+`".memplay_format SET version = ? WHERE key = 'format'`, format).ExecContext(ctx)
}

// replicas returns the replication factor, at most 3. It applies to each data centre, so the smallest one limits it.
func replicas(hosts []*gocql.HostInfo) int {
	nodes := map[string]int{}
	for _, host := range hosts {
		nodes[host.DataCenter()]++
	}
	return slices.Min(slices.AppendSeq([]int{3}, maps.Values(nodes)))
}

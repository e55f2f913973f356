package storage_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory/chat"
	"memplay/memory/memtest/verify"
	"memplay/storage"
	"memplay/storage/storagetest"
)

// admin is a session of the test's own, on the keyspace that db names.
func admin(t *testing.T, db string) *gocql.Session {
	t.Helper()
	host, keyspace, _ := strings.Cut(strings.TrimPrefix(db, "cassandra://"), "/")
	cluster := gocql.NewCluster(host)
	cluster.Keyspace, cluster.Authenticator = keyspace, gocql.PasswordAuthenticator{
		Username: os.Getenv("CASSANDRA_USERNAME"),
		Password: os.Getenv("CASSANDRA_PASSWORD"),
	}
	session, err := cluster.CreateSession()
	must(t, err)
	t.Cleanup(session.Close)
	return session
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still not so: " + what)
		}
	}
}

func TestAChatExpiresWholeAndNeverWhileInUse(t *testing.T) {
	t.Parallel()
	db := onCassandra(t)
	store, session := open(t, db, 4*time.Second), admin(t, db)
	c := contract{t, store, store, "ana"}
	revision := c.write(c.change("a", 0, "0"))
	must(t, store.Cache(t.Context(), "ana/a", "key", []byte("kept")))

	// The first rows were written for 12 seconds.
	writes, rewrites := 1, map[int64]bool{}
	for start := time.Now(); time.Since(start) < 14*time.Second; writes++ {
		time.Sleep(250 * time.Millisecond)
		revision = c.write(c.change("a", revision, fmt.Sprint(writes)))
		var written int64
		must(t, session.Query(`SELECT writetime(value) FROM cache WHERE owner = 'ana/a'`).Scan(&written))
		rewrites[written] = true
	}
	heads, err := store.List(t.Context(), "ana")
	verify.Equal(t, len(c.log("a")), writes)
	verify.Equal(t, c.cached("a"), "kept")
	verify.Equal(t, len(heads), 1)
	if err != nil || len(rewrites) > 5 {
		t.Fatalf("after %d writes and %d rewrites: %v, listed %v, %v", writes, len(rewrites), c.log("a"), heads, err)
	}

	eventually(t, "the chat is gone, and was whole until then", func() bool {
		record, err := store.Load(t.Context(), c.ref("a"))
		if !errors.Is(err, chat.ErrNotFound) && len(record.Log) != writes {
			t.Fatalf("got %d entries, %v", len(record.Log), err)
		}
		return err != nil
	})
	for _, table := range []string{"heads", "log", "cache", "owned"} {
		eventually(t, table+" is empty", func() bool {
			rows := session.Query(`SELECT * FROM ` + table).Iter()
			return rows.NumRows() == 0 && rows.Close() == nil
		})
	}
}

func TestAChangeOfTTLReachesOldRows(t *testing.T) {
	t.Parallel()
	db := onCassandra(t)
	c := contract{T: t, one: open(t, db, time.Hour), owner: "ana"}
	revision := c.write(c.change("a", 0, "1"))
	c.one = open(t, db, 0)
	c.write(c.change("a", revision))
	for _, column := range []string{"ttl(revision) FROM heads", "ttl(entry) FROM log"} {
		var left *int
		if err := admin(t, db).Query(`SELECT ` + column).Scan(&left); err != nil || left != nil {
			t.Errorf("%s: got %v, %v", column, left, err)
		}
	}
}

func TestAShorterTTLThatLosesARaceLeavesTheRowsAlone(t *testing.T) {
	t.Parallel()
	db := onCassandra(t)
	lasting, brief, session := open(t, db, 0), open(t, db, time.Hour), admin(t, db)
	c := contract{T: t, one: lasting, owner: "ana"}
	for n := range 10 {
		id := fmt.Sprint(n)
		revision := c.write(c.change(id, 0, "1"))
		var racing sync.WaitGroup
		var results [2]error
		for i, store := range []chat.Store{lasting, brief} {
			racing.Go(func() { results[i] = store.Write(t.Context(), c.change(id, revision)) })
		}
		racing.Wait()
		var generation int64
		var head, log int
		must(t, session.Query(`SELECT generation, ttl(revision) FROM heads WHERE chat = ?`, "ana/"+id).Scan(&generation, &head))
		must(t, session.Query(`SELECT ttl(entry) FROM log WHERE chat = ? AND generation = ?`, "ana/"+id, generation).Scan(&log))
		if (head == 0) != (log == 0) || log < head {
			t.Errorf("the head has %d s left and the log %d s, after %v", head, log, results)
		}
	}
}

func TestALoadThatMeetsADeleteIsWholeOrFails(t *testing.T) {
	t.Parallel()
	store := open(t, onCassandra(t), 0)
	c := contract{T: t, one: store, owner: "ana"}
	for range 3 {
		c.write(c.change("a", 0, slices.Repeat([]string{"1"}, 3000)...))
		var deleting sync.WaitGroup
		deleting.Go(func() { _ = store.Delete(t.Context(), c.ref("a")) }) // the next write fails if this does
		if record, err := store.Load(t.Context(), c.ref("a")); !errors.Is(err, chat.ErrNotFound) && len(record.Log) != 3000 {
			t.Errorf("got %d entries, %v", len(record.Log), err)
		}
		deleting.Wait()
	}
}

func TestAWriteWhoseAnswerIsLostIsSettled(t *testing.T) {
	t.Parallel()
	host, keyspace := storagetest.Cassandra(t)
	proxy := storagetest.NewCable(t, host)
	c := contract{T: t, one: open(t, "cassandra://"+proxy.Addr+"/"+keyspace, 0), owner: "ana"}
	change := c.change("a", c.write(c.change("a", 0, "1")), "2")
	change.Title = "only the swap holds this"
	proxy.DropAfter(change.Title)
	err := c.one.Write(t.Context(), change)
	c.other = open(t, "cassandra://"+host+"/"+keyspace, 0)
	if saved := len(c.log("a")) == 2; saved != (err == nil) && !strings.Contains(fmt.Sprint(err), "may have saved") {
		t.Errorf("the log is %v, after %v", c.log("a"), err)
	}
}

func TestAHoldLastsUntilItIsReleased(t *testing.T) {
	t.Parallel()
	db, ref := onCassandra(t), chat.Ref{ID: "a"}
	one, other := open(t, db, 0), open(t, db, 0)
	release, err := one.Hold(t.Context(), ref)
	must(t, err)
	longerThanALease, cancel := context.WithTimeout(t.Context(), 8*time.Second)
	defer cancel()
	if _, err := other.Hold(longerThanALease, ref); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	release()
	if held, err := other.Held(t.Context(), ref); held || err != nil {
		t.Errorf("after its release: held %v, %v", held, err)
	}
	release, err = other.Hold(t.Context(), ref)
	must(t, err)
	release()
}

func TestAKeyspaceOfFormat1IsUpgraded(t *testing.T) {
	t.Parallel()
	db := onCassandra(t)
	c := contract{T: t, one: open(t, db, 0), owner: "old"}
	// Format 1 differs in having no size.
	session := admin(t, db)
	revision := c.write(c.change("a", 0, "1"))
	must(t, session.Query(`ALTER TABLE heads DROP size`).Exec())
	must(t, session.Query(`UPDATE memplay_format SET version = 1 WHERE key = 'format'`).Exec())

	c.one = open(t, db, 0)
	c.other = c.one
	c.want(fmt.Sprint(c.log("a")), "[1]")
	c.write(c.change("a", revision, "2"))
	if head, err := c.one.Head(t.Context(), c.ref("a")); err != nil || head.Size != 5 {
		t.Errorf("got %+v, %v", head, err)
	}
}

func TestAKeyspaceOfFormat2Or3GetsTheNewVersion(t *testing.T) {
	t.Parallel()
	db := onCassandra(t)
	c := contract{T: t, one: open(t, db, 0), owner: "old"}
	c.write(c.change("a", 0, "1"))
	session, version := admin(t, db), 0
	must(t, session.Query(`UPDATE memplay_format SET version = 2 WHERE key = 'format'`).Exec()) // which both of them wrote

	c.one = open(t, db, 0)
	c.other = c.one
	must(t, session.Query(`SELECT version FROM memplay_format WHERE key = 'format'`).Scan(&version))
	c.want(fmt.Sprint(c.log("a"), " ", version), "[1] 4")
}

func TestPasswordTLSAndFormatAreChecked(t *testing.T) {
	t.Parallel()
	db := onCassandra(t)
	try := func(variable, value string) error {
		store, _, err := storage.Open(
			t.Context(),
			db,
			0,
			func(name string) string { return cmp.Or(map[string]string{variable: value}[name], os.Getenv(name)) },
		)
		if err == nil {
			store.Close()
		}
		return err
	}
	must(t, try("CASSANDRA_CA_FILE", os.Getenv("MEMPLAY_TEST_CASSANDRA_CA")))
	must(t, admin(t, db).Query(`UPDATE memplay_format SET version = 99 WHERE key = 'format'`).Exec())
	for _, tc := range [][3]string{
		{"CASSANDRA_PASSWORD", "hunter2", "password are incorrect"},
		{"CASSANDRA_TLS", "true", "certificate"},
		{"", "", "a newer memplay"},
	} {
		if err := try(tc[0], tc[1]); err == nil || !strings.Contains(err.Error(), tc[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", tc[0], err)
		}
	}
}

func TestABadAddressIsRefusedWithoutRepeatingIt(t *testing.T) {
	for _, name := range []string{
		"cassandra://",
		"cassandra:/127.0.0.1/a",
		"cassandra://127.0.0.1",
		"cassandra://127.0.0.1/a;b",
		"cassandra://ana:hunter2@127.0.0.1/a",
		"mysql://ana:hunter2@127.0.0.1/a",
	} {
		if _, _, err := storage.Open(t.Context(), name, 0, os.Getenv); err == nil || !strings.Contains(err.Error(), "--db must be") ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

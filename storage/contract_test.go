package storage_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/storage"
	"memplay/storage/storagetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, name string, ttl time.Duration) storage.Store {
	t.Helper()
	s, _, err := storage.Open(t.Context(), name, ttl, os.Getenv)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func onCassandra(t *testing.T) string {
	host, keyspace := storagetest.Cassandra(t)
	return "cassandra://" + host + "/" + keyspace
}

// Each part of the contract gets two connections to one database, as two servers would have, and an owner of its own.
func TestContract(t *testing.T) {
	for kind, name := range map[string]func(*testing.T) string{
		"SQLite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "db") }, "Cassandra": onCassandra,
	} {
		t.Run(kind, func(t *testing.T) {
			db := name(t)
			one, other := open(t, db, 0), open(t, db, 0)
			for owner, part := range map[string]func(contract){
				"comes-back": contract.comesBack, "large": contract.large, "stale": contract.stale, "race": contract.race,
				"owners": contract.owners, "cache": contract.cache, "documents": contract.documents,
			} {
				t.Run(owner, func(t *testing.T) { part(contract{t, one, other, owner}) })
			}
		})
	}
}

type contract struct {
	*testing.T
	one, other storage.Store
	owner      string
}

func (c contract) ref(id string) chat.Ref { return chat.Ref{Owner: c.owner, ID: id} }

func (c contract) change(id string, base int64, entries ...string) chat.Change {
	change := chat.Change{Base: base}
	change.Head = chat.Head{
		Owner:    c.owner,
		ID:       id,
		Title:    "It's 京",
		Turns:    3,
		Tokens:   4,
		Size:     5,
		Revision: 1 + rand.Int64N(1<<62),
		Updated:  time.Now().Round(0),
	}
	change.Current = json.RawMessage(`{"a":1}`)
	for _, e := range entries {
		change.Log = append(change.Log, json.RawMessage(e))
	}
	return change
}

// write returns the new revision.
func (c contract) write(change chat.Change) int64 {
	c.Helper()
	must(c.T, c.one.Write(c.Context(), change))
	return change.Revision
}

func (c contract) log(id string) (entries []string) {
	c.Helper()
	record, err := c.other.Load(c.Context(), c.ref(id))
	must(c.T, err)
	for _, e := range record.Log {
		entries = append(entries, string(e))
	}
	return entries
}

func (c contract) cached(id string) string {
	c.Helper()
	value, err := c.other.Cached(c.Context(), c.ref(id).String(), "key")
	must(c.T, err)
	return string(value)
}

func (c contract) want(got, want string) {
	c.Helper()
	if got != want {
		c.Errorf("got %.200s, want %.200s", got, want)
	}
}

func (c contract) comesBack() {
	last := c.change("a", c.write(c.change("a", c.write(c.change("a", 0, "1", "2")))), "3")
	last.TTL = 10 * 365 * 24 * time.Hour
	c.write(last)
	last.Log = c.change("a", 0, "1", "2", "3").Log
	got, err := c.other.Load(c.Context(), c.ref("a"))
	if head, _ := c.other.Head(c.Context(), c.ref("a")); err != nil || !reflect.DeepEqual(got, last.Record) || head != last.Head {
		c.Errorf("got %+v, %v; want %+v", got, err, last.Record)
	}
}

func (c contract) large() {
	entries := slices.Repeat([]string{`"` + strings.Repeat("x", 1<<20) + `"`}, 20)
	for i := range 3000 {
		entries = append(entries, strconv.Itoa(i))
	}
	c.write(c.change("a", c.write(c.change("a", 0)), entries...))
	if !slices.Equal(c.log("a"), entries) {
		c.Error("the log differs")
	}
}

func (c contract) stale() {
	c.write(c.change("a", 0, "1"))
	for want, change := range map[error]chat.Change{
		chat.ErrExists:   c.change("a", 0, "2"),
		chat.ErrConflict: c.change("a", 7, "2"),
		chat.ErrNotFound: c.change("b", 7, "2"),
	} {
		if err := c.other.Write(c.Context(), change); !errors.Is(err, want) {
			c.Errorf("got %v, want %v", err, want)
		}
	}
	c.want(fmt.Sprint(c.log("a")), "[1]")
}

// Even without holding the chat, writers neither lose nor interleave what they append.
func (c contract) race() {
	c.write(c.change("a", 0))
	var writers sync.WaitGroup
	for i, store := range []storage.Store{c.one, c.other, c.one, c.other} {
		writers.Go(func() {
			for n := 100 * i; n < 100*i+10; {
				head, err := store.Head(c.Context(), c.ref("a"))
				if err == nil {
					err = store.Write(c.Context(), c.change("a", head.Revision, strconv.Itoa(n), strconv.Itoa(n)))
				}
				if err == nil {
					n++
				} else if !errors.Is(err, chat.ErrConflict) {
					c.Error(err)
					return
				}
			}
		})
	}
	writers.Wait()
	if log := c.log("a"); len(log) != 80 || len(slices.Compact(log)) != 40 {
		c.Errorf("got %v", c.log("a"))
	}
}

func (c contract) owners() {
	host := c
	host.owner = ""
	host.write(host.change("a", 0, `"the host's"`))
	var want []string
	for i := range 25 {
		want = slices.Insert(want, 0, fmt.Sprint("a", i))
		c.write(c.change(want[0], 0))
	}
	must(c.T, c.one.Delete(c.Context(), c.ref("a0")))
	heads, err := c.other.List(c.Context(), c.owner)
	if err != nil || !slices.EqualFunc(heads, want[:24], func(h chat.Head, id string) bool { return h.Ref() == c.ref(id) }) {
		c.Errorf("got %v, %v", heads, err)
	}
	for _, ref := range []chat.Ref{c.ref("a"), c.ref("a0"), {ID: c.owner + "/a1"}, {ID: "/a"}, {}} {
		_, headErr := c.other.Head(c.Context(), ref)
		_, loadErr := c.other.Load(c.Context(), ref)
		if deleteErr := c.other.Delete(c.Context(), ref); !errors.Is(headErr, chat.ErrNotFound) || !errors.Is(loadErr, chat.ErrNotFound) ||
			!errors.Is(deleteErr, chat.ErrNotFound) {
			c.Errorf("%+v: got %v, %v and %v", ref, headErr, loadErr, deleteErr)
		}
	}
}

func (c contract) cache() {
	cleared := c.change("a", c.write(c.change("a", 0, "1")), "2")
	must(c.T, c.one.Cache(c.Context(), c.ref("a").String(), "key", []byte("\x00\xff")))
	fork := c.change("b", 0, "1")
	fork.CacheFrom, cleared.Clear = c.ref("a"), true
	c.write(fork)
	c.write(cleared)
	c.want(fmt.Sprintf("%v %q %q", c.log("a"), c.cached("a"), c.cached("b")), `[2] "" "\x00\xff"`)

	imported := c.change("c", 0, "1")
	imported.Answers = []formats.Answer{{Key: "key", Value: []byte("4")}}
	c.write(imported)
	c.want(c.cached("c"), "4")
	must(c.T, c.one.Delete(c.Context(), c.ref("c")))

	must(c.T, c.one.Delete(c.Context(), c.ref("b")))
	c.write(c.change("b", 0, "3"))
	heads, err := c.other.List(c.Context(), c.owner)
	c.want(fmt.Sprintf("%v %q %d %v", c.log("b"), c.cached("b"), len(heads), err), `[3] "" 2 <nil>`)
}

func (c contract) documents() {
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			err := []storage.Store{c.one, c.other}[i%2].Revise(c.Context(), "count", func(old []byte) ([]byte, error) {
				n, _ := strconv.Atoi(string(old))
				return []byte(strconv.Itoa(n + 1)), nil
			})
			if err != nil {
				c.Error(err)
			}
		})
	}
	writers.Wait()
	refused := c.one.Revise(c.Context(), "count", func([]byte) ([]byte, error) { return []byte("0"), os.ErrInvalid })
	count, err := c.other.Document(c.Context(), "count")
	none, _ := c.other.Document(c.Context(), "none")
	c.want(fmt.Sprint(string(count), " ", err, refused, none == nil), "40 <nil> invalid argument true")
}

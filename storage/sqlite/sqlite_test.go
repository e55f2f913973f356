package sqlite_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"memplay/memory/chat"
	"memplay/storage/sqlite"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *sqlite.Store {
	t.Helper()
	s, err := sqlite.Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func change(base int64, entries ...string) chat.Change {
	c := chat.Change{Base: base}
	c.Head, c.Current = chat.Head{
		ID:       "a",
		Title:    "It's",
		Revision: base + 1,
		Updated:  time.Unix(base, 5),
		TTL:      time.Hour,
	}, json.RawMessage(
		`{}`,
	)
	for _, e := range entries {
		c.Log = append(c.Log, json.RawMessage(e))
	}
	return c
}

func TestAnyPathWillDo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "what? 100% #1.db")
	s := open(t, path)
	must(t, s.Write(t.Context(), change(0, "1", "2")))
	must(t, s.Write(t.Context(), change(1, "3")))
	must(t, s.Close())

	got, err := open(t, path).Load(t.Context(), chat.Ref{ID: "a"})
	if want := change(1, "1", "2", "3").Record; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		t.Errorf("the data is not in the named file: %v", err)
	}
}

func TestDeleteLeavesNoTextInTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	s := open(t, path)
	must(t, s.Write(t.Context(), change(0, `"a private message"`)))
	must(t, s.Cache(t.Context(), "a", "key", []byte("a private summary")))
	must(t, s.Cache(t.Context(), "b", "key", []byte("kept")))
	must(t, s.Delete(t.Context(), chat.Ref{ID: "a"}))
	if err := s.Delete(t.Context(), chat.Ref{ID: "a"}); !errors.Is(err, chat.ErrNotFound) {
		t.Errorf("deleting twice: %v", err)
	}
	if files := bothFiles(t, path); bytes.Contains(files, []byte("private")) || !bytes.Contains(files, []byte("kept")) {
		t.Error("the files must hold b's cache entry and nothing of a")
	}

	must(t, s.Write(t.Context(), change(0, `"a private message"`)))
	cleared := change(1, `"a new start"`)
	cleared.Clear = true
	must(t, s.Write(t.Context(), cleared))
	if files := bothFiles(t, path); bytes.Contains(files, []byte("private")) || !bytes.Contains(files, []byte("new start")) {
		t.Error("the files must hold only what came after the clear")
	}
}

// bothFiles reads an open database and its write-ahead log.
func bothFiles(t *testing.T, path string) []byte {
	t.Helper()
	file, err := os.ReadFile(path)
	must(t, err)
	wal, err := os.ReadFile(path + "-wal")
	must(t, err)
	return append(file, wal...)
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	run := func(t *testing.T, path, statements string) {
		db, err := sql.Open("sqlite", path)
		must(t, err)
		_, err = db.ExecContext(t.Context(), statements)
		must(t, errors.Join(err, db.Close()))
	}
	for want, prepare := range map[string]func(*testing.T, string){
		"a newer memplay wrote it": func(t *testing.T, path string) {
			must(t, open(t, path).Close())
			run(t, path, `PRAGMA journal_mode = DELETE; INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
		},
		"belongs to another program": func(t *testing.T, path string) { run(t, path, `CREATE TABLE recipes (name TEXT)`) },
		"not a database": func(t *testing.T, path string) {
			must(t, os.WriteFile(path, []byte(strings.Repeat("my notes\n", 99)), 0o600))
		},
	} {
		t.Run(want, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "db")
			prepare(t, path)
			before, _ := os.ReadFile(path)
			if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file changed")
			}
		})
	}
}

func TestSeveralMayOpenANewDatabaseAtOnce(t *testing.T) {
	for range 10 {
		path := filepath.Join(t.TempDir(), "db")
		var opening sync.WaitGroup
		for range 4 {
			opening.Go(func() {
				s, err := sqlite.Open(t.Context(), path)
				if err != nil {
					t.Error(err)
					return
				}
				t.Cleanup(func() { s.Close() })
			})
		}
		opening.Wait()
	}
}

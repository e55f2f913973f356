package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/storage/sqlite"
)

func chatsIn(t *testing.T, db string) []chat.Head {
	t.Helper()
	store, err := sqlite.Open(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	heads, err := store.List(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return heads
}

func serverWithOneTurn(t *testing.T) (server process, db string) {
	t.Helper()
	db = filepath.Join(t.TempDir(), "chats.db")
	server = startServer(t, memtest.NewProvider(t), db)
	server.do(t, "POST", "", `{"id": "c"}`)
	server.do(t, "POST", "/c/turns", `{"input": "Keep this."}`)
	return server, db
}

func TestABackupOfARunningServerHasItsTurns(t *testing.T) {
	_, db := serverWithOneTurn(t)
	copied := filepath.Join(t.TempDir(), "it's a copy?.db")
	if r := run(t, noVariables, "", "backup", copied, "--db", db); r.code != 0 {
		t.Fatalf("got %+v", r)
	}
	if info, err := os.Stat(copied); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the copy is %v, %v", info, err)
	}
	for _, tc := range []struct{ target, db, want string }{
		{copied, db, "exists already"},
		{db, db, "exists already"},
		{copied + "2", db + "2", "there is no database"},
		{filepath.Join(copied+"3", "db"), db, "there is no folder"},
		{copied + "4", "cassandra://127.0.0.1:1/chats", "nodetool snapshot"},
	} {
		if r := run(t, noVariables, "", "backup", tc.target, "--db", tc.db); r.code != 2 || !strings.Contains(r.stderr, tc.want) {
			t.Errorf("got %+v, want %q", r, tc.want)
		}
	}
	if heads := chatsIn(t, copied); len(heads) != 1 || heads[0].Turns != 1 {
		t.Errorf("the copy has %+v", heads)
	}
}

func TestClosingTheTerminalLeavesOneWholeFile(t *testing.T) {
	// If the tests run under nohup, a child ignores SIGHUP too, unless its parent catches it.
	_, stopCatching := signal.NotifyContext(t.Context(), syscall.SIGHUP)
	defer stopCatching()
	server, db := serverWithOneTurn(t)
	for range 2 {
		_ = server.Process.Signal(syscall.SIGHUP) // the second may come too late
	}
	if err := server.Wait(); err != nil {
		t.Fatal(err)
	}
	alone := filepath.Join(t.TempDir(), "alone.db")
	if err := os.Rename(db, alone); err != nil {
		t.Fatal(err)
	}
	if heads := chatsIn(t, alone); len(heads) != 1 || heads[0].Turns != 1 {
		t.Errorf("the file has %+v", heads)
	}
}

func TestASecondServerIsRefusedAndAnImportIsNot(t *testing.T) {
	t.Parallel()
	_, db := serverWithOneTurn(t)
	link := filepath.Join(t.TempDir(), "link.db")
	if err := os.Symlink(db, link); err != nil {
		t.Fatal(err)
	}
	r := run(t, noVariables, "", "--addr", "127.0.0.1:0", "--no-open", "--db", link)
	if r.code != 1 || !strings.Contains(r.stderr, "another memplay is already serving") {
		t.Errorf("a second server: %+v", r)
	}
	if r := run(t, noVariables, "Human: Hi\nAI: Hello", "import", "-", "--db", db); r.code != 0 {
		t.Errorf("an import: %+v", r)
	}
}

func TestAKillDuringAnImportLeavesAllOfItOrNone(t *testing.T) {
	t.Parallel()
	const turns = 10_000
	conversation, _ := memtest.LongConversation(1, turns, 0)
	var text bytes.Buffer
	if err := (&formats.Scenario{Transcript: conversation}).WriteJSON(&text, memtest.Settings("strategy", "window")); err != nil {
		t.Fatal(err)
	}
	file, db := filepath.Join(t.TempDir(), "long.json"), filepath.Join(t.TempDir(), "chats.db")
	if err := os.WriteFile(file, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	importing := exec.CommandContext(t.Context(), os.Args[0], "import", file, "--db", db)
	importing.Env = []string{"MEMPLAY_TEST_AS_MAIN=1"}
	if err := importing.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- importing.Wait() }()

	// The kill comes once a part of the chat has been written.
	for len(ended) == 0 {
		if wal, err := os.Stat(db + "-wal"); err == nil && wal.Size() > 300<<10 {
			_ = importing.Process.Kill() // it may have just ended
		}
		time.Sleep(time.Millisecond)
	}
	if heads := chatsIn(t, db); len(heads) > 0 && heads[0].Turns != turns {
		t.Errorf("the database has %+v", heads)
	}
}

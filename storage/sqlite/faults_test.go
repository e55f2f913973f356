package sqlite

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func chatsOn(t *testing.T, path string) (*Store, *chat.Service) {
	t.Helper()
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s, chat.NewService(chat.Config{Store: s, Models: &model.Catalog{}, Defaults: policy.Defaults()})
}

// send makes the chat "c" if need be, and returns how many turns were answered before the first error.
func send(t *testing.T, chats *chat.Service, turns int) (answered int, err error) {
	_, _ = chats.Create(t.Context(), "c", 0, chats.Defaults()) // it may be there
	for ; answered < turns; answered++ {
		if _, err := chats.Send(t.Context(), "c", "", strings.Repeat("Parcel 7 is late. ", 100), chat.Quiet{}); err != nil {
			return answered, err
		}
	}
	return answered, nil
}

// The pragmas have SQLite itself fail as it does on such a disk, for any user and on any system.
func TestAFullOrReadOnlyDatabaseSaysSoAndLosesNothing(t *testing.T) {
	for want, pragmas := range map[string][2]string{
		"is full":      {"max_page_count = 40", "max_page_count = 9999"},
		"is read-only": {"query_only = ON", "query_only = OFF"},
	} {
		path := filepath.Join(t.TempDir(), "db")
		s, chats := chatsOn(t, path)
		before, _ := send(t, chats, 2)
		_, _ = s.write.ExecContext(t.Context(), "PRAGMA "+pragmas[0]) // if it fails, so does the test
		during, err := send(t, chats, 100)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
		_, _ = s.write.ExecContext(t.Context(), "PRAGMA "+pragmas[1])
		after, err := send(t, chats, 1)
		_, restarted := chatsOn(t, path)
		if c, _ := restarted.Get(t.Context(), "c"); err != nil || c.Turns < before+during+after || c.Memory.PendingCount() > 0 {
			t.Errorf("%s: %d turns of %d are there, %v", want, c.Turns, before+during+after, err)
		}
	}
}

func TestADamagedDatabaseSaysSoAndKeepsWhatIsSound(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	s, chats := chatsOn(t, path)
	_, _ = chats.Create(t.Context(), "sound", 0, chats.Defaults()) // it is read below
	if _, err := send(t, chats, 30); err != nil || s.Close() != nil {
		t.Fatal(err)
	}
	file, _ := os.ReadFile(path)
	copy(file[len(file)-5*4096:], bytes.Repeat([]byte{0xff}, 5*4096))
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	_, chats = chatsOn(t, path)
	_, soundErr := chats.Get(t.Context(), "sound")
	if _, err := chats.Get(t.Context(), "c"); err == nil || !strings.Contains(err.Error(), "is damaged") || soundErr != nil {
		t.Errorf("got %v and %v", err, soundErr)
	}
}

func TestWhatAKillLeftOfAWriteIsRemovedAtALaterStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	s, _ := chatsOn(t, path)
	_, err := s.write.ExecContext(t.Context(), `
		INSERT INTO loose_logs VALUES (1, 'killed', unixepoch() - 3600), (2, 'under-way', unixepoch());
		INSERT INTO chunks VALUES (1, 1, 0, x'31'), (2, 1, 0, x'32');
		INSERT INTO cache VALUES ('killed', 'key', x'33'), ('under-way', 'key', x'34')`)
	if err != nil {
		t.Fatal(err)
	}
	s, _ = chatsOn(t, path)
	var left string
	err = s.read.QueryRowContext(
		t.Context(),
		`SELECT group_concat(CAST(data AS TEXT)) FROM (SELECT data FROM chunks UNION ALL SELECT value FROM cache)`,
	).Scan(
		&left,
	)
	if err != nil || left != "2,4" {
		t.Errorf("got %q, %v", left, err)
	}
}

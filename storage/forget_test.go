package storage_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
)

func TestWhatIsForgottenOrDeletedLeavesTheStore(t *testing.T) {
	for kind, name := range map[string]func(*testing.T) string{
		"SQLite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "db") }, "Cassandra": onCassandra,
	} {
		t.Run(kind, func(t *testing.T) {
			ctx, db, provider := t.Context(), name(t), memtest.NewProvider(t)
			store := open(t, db, 0)
			newService := func(ttl time.Duration) *chat.Service {
				return chat.NewService(chat.Config{Store: store, Models: provider.Catalog(t), Defaults: policy.Defaults(), TTL: ttl})
			}
			chats := newService(0)
			done := func(c *chat.Chat, err error) *chat.Chat { must(t, err); return c }
			settings := memtest.Settings("strategy", "buffer", "saved", "dated", "profile", "99", "past_chats", "99", "summarizer", memtest.Writer)
			done(chats.Create(ctx, "c", 0, settings))
			for _, input := range []string{"I owe Zanzibar money.", "I live in Quito.", "I keep bees.", "Whom do I owe?"} {
				done(chats.Send(ctx, "c", "", input, chat.Quiet{}))
				done(chats.StartLaterChat(ctx, "c", 1))
			}
			calls := len(provider.Requests())
			done(chats.Forget(ctx, "c", "ZANZIBAR"))
			done(chats.DeleteChat(ctx, "c", 2))

			// Another server replays it from what is cached, without paying again.
			c := done(newService(0).Adopt(ctx, "c", settings))
			verify.Equal(t, c.PendingCalls(), 0)
			verify.Equal(t, len(provider.Requests()), calls)
			verify.Equal(t, strings.Contains(c.Memory.Preview().Text(), "I keep bees."), true)

			record, err := store.Load(ctx, c.Ref())
			must(t, err)
			stored := [][]byte{[]byte(record.Title), record.Current, []byte(c.Memory.Preview().Text())}
			for _, entry := range record.Log {
				stored = append(stored, entry)
			}
			for _, answer := range chats.Export(ctx, c).Answers {
				stored = append(stored, answer.Value)
			}
			files, _ := filepath.Glob(db + "*") // Cassandra has none
			for _, path := range files {
				content, err := os.ReadFile(path)
				must(t, err)
				stored = append(stored, content)
			}
			if all := bytes.Join(stored, nil); bytes.Contains(all, []byte("Zanzibar")) || bytes.Contains(all, []byte("Quito")) {
				t.Error("a phrase is still stored")
			}

			expiring := newService(time.Nanosecond)
			verify.Equal(t, policy.Memories(done(expiring.Create(ctx, "c", 0, settings)).Memory).Count(), 0)
		})
	}
}

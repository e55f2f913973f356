package chat_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/model/search"
	"memplay/memory/policy"
	"memplay/storage/sqlite"
)

// rig is a service on real SQLite with a scripted provider.
type rig struct {
	*chat.Service
	store    *sqlite.Store
	provider *memtest.Provider
	path     string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{provider: memtest.NewProvider(t), path: filepath.Join(t.TempDir(), "chats.db")}
	var err error
	if r.store, err = sqlite.Open(t.Context(), r.path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.store.Close() })
	r.Service = chat.NewService(
		chat.Config{Store: r.store, Models: r.provider.Catalog(t), Searcher: search.Corpus{}, Defaults: policy.Defaults()},
	)
	return r
}

// session is one chat of a rig. Its methods fail the test on an error.
type session struct {
	*chat.Chat
	rig *rig
	t   rapid.TB
}

var ctx = context.Background()

func (r *rig) start(t rapid.TB, s memory.Settings) *session {
	t.Helper()
	return (&session{rig: r, t: t}).now(r.Create(ctx, "", 0, s))
}

func (s *session) now(c *chat.Chat, err error) *session {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	s.Chat = c
	return s
}

func (s *session) send(input string) *session {
	s.t.Helper()
	return s.now(s.rig.Send(ctx, s.ID, "", input, chat.Quiet{}))
}

// facts sends n more messages. With a scripted reply, a turn adds 20 tokens to the window.
func (s *session) facts(n int) *session {
	s.t.Helper()
	for range n {
		s.send(fmt.Sprintf("Fact %d is worth keeping.", len(s.History)+1))
	}
	return s
}

func (s *session) set(name, value string) *session {
	s.t.Helper()
	field := policy.FieldNamed(name)
	return s.now(s.rig.Configure(ctx, s.ID, func(settings *memory.Settings) error { return field.Set(settings, value) }))
}

func (s *session) undo() *session {
	s.t.Helper()
	undone, _, err := s.rig.Undo(ctx, s.ID, len(s.History))
	return s.now(undone, err)
}

func (s *session) edit(text string) *session {
	s.t.Helper()
	return s.now(s.rig.EditSummary(ctx, s.ID, text, s.Memory.PendingStart))
}

func (s *session) catchUp() {
	s.t.Helper()
	s.now(s.rig.CatchUp(ctx, s.ID, func(*chat.Chat, int, int) {}))
}

func (s *session) fork(turn int) *session {
	s.t.Helper()
	return (&session{rig: s.rig, t: s.t}).now(s.rig.Fork(ctx, s.Chat, turn))
}

// reloaded reads the chat as a server that has just started would.
func (s *session) reloaded() *chat.Chat {
	s.t.Helper()
	c, err := chat.NewService(
		chat.Config{Store: s.rig.store, Models: s.rig.Models(), Searcher: search.Corpus{}, Defaults: policy.Defaults()},
	).Get(
		ctx,
		s.ID,
	)
	if err != nil {
		s.t.Fatal(err)
	}
	return c
}

// onProvider is the settings of a chat on the scripted provider whose window holds two exchanges.
func onProvider(more ...string) memory.Settings {
	return memtest.Settings(append([]string{"model", memtest.Talker, "summarizer", memtest.Writer, "limit", "45"}, more...)...)
}

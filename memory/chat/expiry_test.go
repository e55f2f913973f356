package chat_test

import (
	"errors"
	"testing"
	"time"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model/search"
	"memplay/memory/policy"
)

func TestIdleChatsExpire(t *testing.T) {
	r := newRig(t)
	now := time.Now()
	r.Service = chat.NewService(
		chat.Config{Store: r.store, Models: r.Models(), Searcher: search.Corpus{}, Defaults: policy.Defaults(), TTL: time.Hour},
	)
	r.SetClock(func() time.Time { return now })
	idle, busy := r.start(t, r.Defaults()).facts(1), r.start(t, r.Defaults())
	if _, err := r.Create(ctx, "lasting", 24*time.Hour, r.Defaults()); err != nil {
		t.Fatal(err)
	}

	now = now.Add(59 * time.Minute)
	busy.facts(1)
	now = now.Add(2 * time.Minute)
	if _, err := r.Send(ctx, idle.ID, "", "Still there?", chat.Quiet{}); !errors.Is(err, chat.ErrNotFound) {
		t.Errorf("an expired chat took a turn: %v", err)
	}
	if listed, _ := r.List(ctx); len(listed) != 2 {
		t.Errorf("listed %+v", listed)
	}
	if err := r.RemoveExpired(ctx); err != nil {
		t.Fatal(err)
	}
	if stored, _ := r.store.List(ctx, ""); len(stored) != 2 || stored[0].ID != busy.ID || stored[1].ID != "lasting" {
		t.Errorf("stored %+v", stored)
	}

	now = now.Add(24 * time.Hour)
	if _, err := r.Create(ctx, "lasting", 0, r.Defaults()); err != nil {
		t.Errorf("the id of an expired chat is still taken: %v", err)
	}
}

func TestAChatDoesNotExpireInMidTurn(t *testing.T) {
	r := newRig(t)
	now := time.Now()
	r.SetClock(func() time.Time { return now })
	s := (&session{rig: r, t: t}).now(r.Create(ctx, "", time.Minute, r.Defaults()))
	s.now(r.Send(ctx, s.ID, "", "Hello", watcher{answered: func(*chat.Chat) {}, replying: func(memory.Partial) {
		now = now.Add(time.Hour)
		if err := r.RemoveExpired(ctx); err != nil {
			t.Error(err)
		}
	}}))
	if c, err := r.Get(ctx, s.ID); err != nil || c.Turns != 1 {
		t.Errorf("got %v", err)
	}
}

func TestNothingExpiresByDefault(t *testing.T) {
	r := newRig(t)
	s := r.start(t, r.Defaults())
	r.SetClock(func() time.Time { return time.Now().AddDate(50, 0, 0) })
	if err := r.RemoveExpired(ctx); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Get(ctx, s.ID); err != nil {
		t.Error(err)
	}
}

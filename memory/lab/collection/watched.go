package collection

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model"
)

// The watched conversations make a collection that is never stored, so that deleting a chat leaves no copy of it.

// WatchedID names the collection of some watched chats as they are now.
// It changes with them, so that a sweep stays on the conversations that it began with while the application goes on.
func WatchedID(heads []chat.Head) string {
	hash := fnv.New64a()
	for _, h := range heads {
		fmt.Fprint(hash, h.Revision, " ")
	}
	return fmt.Sprintf("%s%x", chat.WatchedPrefix, hash.Sum64())
}

func isWatchedID(id string) bool { return strings.HasPrefix(id, chat.WatchedPrefix) }

// openWatched gives the collection as it was when its id was first opened, unless one of its chats has since been deleted or cleared.
func (l *Library) openWatched(ctx context.Context, id string) (*Stored, error) {
	heads, err := l.chats.ListWatched(ctx)
	if err != nil {
		return nil, err
	}
	turns := map[string]int{}
	for _, h := range heads {
		turns[h.ID] = h.Turns
	}
	opened, known := l.watched.Get(id)
	if !known || slices.ContainsFunc(opened.chats, func(c Conversation) bool { return turns[c.ChatID] < c.Transcript.Turns() }) {
		if opened, err = l.gatherWatched(ctx, id, heads); err != nil {
			return nil, err
		}
		l.watched.Add(id, opened)
	}
	own := *opened // each request has its own Report and prices
	return &own, nil
}

func (l *Library) gatherWatched(ctx context.Context, id string, heads []chat.Head) (*Stored, error) {
	s := &Stored{Head: chat.Head{ID: id, Title: "All watched conversations"}, library: l}
	for _, head := range slices.Backward(heads[:min(len(heads), mostConversations)]) {
		c, err := l.chats.Get(ctx, head.ID)
		if errors.Is(err, chat.ErrNotFound) || err == nil && (!c.Watched() || c.Last() == nil) {
			continue
		}
		if err != nil {
			return nil, err
		}
		conversation := conversationOf(c, fmt.Sprint("watched#", len(s.chats)+1), c.Probes)
		s.chats, s.latestSettings = append(s.chats, conversation), c.Settings
		s.Survey.add(conversation)
	}
	if s.chats == nil {
		return nil, ErrNotFound
	}
	s.useChats(l.chats, model.Client{Catalog: l.chats.Models(), Cache: l.chats.Store()})
	return s, nil
}

// BaseFrom returns the settings that are not swept, given the server's. A conversation has no instructions or tools but its own,
// and watched ones are counted as the latest is.
func (s *Stored) BaseFrom(defaults memory.Settings) memory.Settings {
	defaults.Instructions, defaults.ToolSchemas = "", ""
	if latest := s.latestSettings; s.IsOfChats() {
		defaults.Model, defaults.Summarizer, defaults.Encoding = latest.Model, latest.Summarizer, latest.Encoding
		defaults.CacheMarks, defaults.CacheLife = latest.CacheMarks, latest.CacheLife
	}
	return defaults
}

// WriteWatched writes a line for each conversation of the watched ones' collection.
func (s *Stored) WriteWatched(w io.Writer) error {
	return s.conversations(func(c Conversation) error { return c.WriteWatched(w) })
}

package collection

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/transcript"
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
	if !known || slices.ContainsFunc(opened.watched, func(c Conversation) bool { return turns[c.ChatID] < c.Transcript.Turns() }) {
		if opened, err = l.gatherWatched(ctx, id, heads); err != nil {
			return nil, err
		}
		l.watched.Add(id, opened)
	}
	own := *opened // each request has its own Report
	return &own, nil
}

func (l *Library) gatherWatched(ctx context.Context, id string, heads []chat.Head) (*Stored, error) {
	s := &Stored{Head: chat.Head{ID: id, Title: "All watched conversations"}, Findings: &Findings{}, library: l}
	for _, head := range slices.Backward(heads[:min(len(heads), mostConversations)]) {
		c, err := l.chats.Get(ctx, head.ID)
		if errors.Is(err, chat.ErrNotFound) || err == nil && (!c.Watched() || c.Last() == nil) {
			continue
		}
		if err != nil {
			return nil, err
		}
		conversation := Conversation{Name: fmt.Sprint("watched#", len(s.watched)+1), ChatID: c.ID, Scenario: scenarioOf(c)}
		s.watched, s.latestSettings = append(s.watched, conversation), c.Settings
		s.Survey.add(conversation)
	}
	if s.watched == nil {
		return nil, ErrNotFound
	}
	s.Client = model.Client{Catalog: l.chats.Models(), Cache: l.chats.Store()}
	s.Source, s.Scheduler = s.each, l.chats.Scheduler()
	s.addToBill = func(ctx context.Context, chatID string, call lab.Spend) error {
		return l.chats.AddToBill(ctx, chatID, []chat.LabCall{chat.LabCall(call)})
	}
	return s, nil
}

func scenarioOf(c *chat.Chat) *transcript.Scenario {
	s := &transcript.Scenario{
		Title: c.Title, Instructions: c.Settings.Instructions, ToolSchemas: c.Settings.ToolSchemas,
		Transcript: c.Memory.Transcript, Probes: c.Probes,
	}
	for i := range s.Transcript {
		s.Sources = append(s.Sources, i)
	}
	return s
}

// IsWatched reports whether these are the watched conversations.
func (s *Stored) IsWatched() bool { return s.watched != nil }

// BaseFrom returns the settings that are not swept, given the server's. Watched conversations are counted and priced as the latest is.
func (s *Stored) BaseFrom(defaults memory.Settings) memory.Settings {
	if latest := s.latestSettings; s.IsWatched() {
		defaults.Model, defaults.Summarizer = latest.Model, latest.Summarizer
		defaults.Encoding, defaults.PriceAs, defaults.CacheMarks = latest.Encoding, latest.PriceAs, latest.CacheMarks
		defaults.Instructions, defaults.ToolSchemas = "", ""
	}
	return defaults
}

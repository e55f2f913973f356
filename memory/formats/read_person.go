package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// ReadPerson is Read for a file whose conversations are the chats of one person. With a number, it takes that conversation alone.
// The sessions of one from LoCoMo are chats too. The last chat has ended, so that a question is asked in a new one.
func ReadPerson(r io.Reader, conversation int, limits Limits) (*Scenario, error) {
	file, release, err := measure(r, limits)
	if err != nil {
		return nil, err
	}
	defer release()
	g := &gatherer{wanted: conversation}
	err = readInto(g.take, limits, func(out sink) error {
		out.isOfPerson = true
		return readAny(file, out)
	})
	switch {
	case errors.Is(err, errSeveralPeople): // the usual reading lists them
		if _, choice := Read(io.NewSectionReader(file, 0, file.Size()), 0, limits); choice != nil {
			return nil, choice
		}
		return nil, err
	case err != nil:
		return nil, err
	case g.seen == 0:
		return nil, errNoConversation()
	case len(g.chats) == 0 && conversation > g.seen:
		return nil, errNoSuchConversation(conversation, g.seen)
	case len(g.chats) == 0:
		return nil, ErrEmpty
	}
	return g.person(), nil
}

const errSeveralPeople = memory.InputError("the file holds the chats of several people")

type gatherer struct {
	wanted, seen, messages int
	chats                  []*Scenario
}

func (g *gatherer) take(_ string, read lazyScenario) error {
	g.seen++
	if g.wanted != 0 && g.wanted != g.seen {
		return nil
	}
	s, err := read()
	switch {
	case errors.Is(err, ErrEmpty):
		return nil
	case err != nil:
		return fmt.Errorf("conversation %d: %w", g.seen, err)
	case len(g.chats) > 0 && (s.Transcript.HasChats() || g.chats[0].Transcript.HasChats()):
		return errSeveralPeople
	}
	g.chats, g.messages = append(g.chats, s), g.messages+len(s.Transcript)
	if g.messages > maxMessages {
		return memory.LimitError("one person's chats may have 50,000 messages in all; export a shorter period")
	}
	return nil
}

func (s *Scenario) startTime() time.Time { return cmp.Or(s.Transcript[0].Time, s.started.asTime()) }

// person puts the chats in order if all have a time.
func (g *gatherer) person() *Scenario {
	if !slices.ContainsFunc(g.chats, func(s *Scenario) bool { return s.startTime().IsZero() }) {
		slices.SortStableFunc(g.chats, func(a, b *Scenario) int { return a.startTime().Compare(b.startTime()) })
	}
	if len(g.chats) == 1 {
		return g.chats[0].WithLastChatEnded()
	}
	first := g.chats[0]
	p := &Scenario{Format: first.Format, Title: "One person's " + prose.Count(len(g.chats), "chat"), started: first.started}
	p.Instructions, p.ToolSchemas = first.Instructions, first.ToolSchemas
	var withNotices []*Scenario
	for i, s := range g.chats {
		next := &conversation.NextChat{}
		if i+1 < len(g.chats) {
			next.Time = g.chats[i+1].startTime()
		}
		p.addChat(s, next)
		if s.Notices != nil {
			withNotices = append(withNotices, s)
		}
	}
	if len(withNotices) > 0 {
		const notice = "Something was left out of %s, or looks wrong. In “%s”: %s"
		p.Notices = []string{fmt.Sprintf(notice, prose.Count(len(withNotices), "chat"), withNotices[0].ShortTitle(), withNotices[0].Notices[0])}
	}
	return p
}

// addChat keeps what was said, and when. What an application noted of its requests counts by other indexes, and is left out.
func (s *Scenario) addChat(chat *Scenario, next *conversation.NextChat) {
	start := len(s.Transcript)
	for turn := 1; turn <= chat.Transcript.Turns(); turn++ {
		var messages []*conversation.Message
		for _, m := range chat.Transcript.Turn(turn) {
			messages = append(messages, conversation.SavedMessage{ChatMessage: m.Chat(), Logged: conversation.Logged{Time: m.Time}}.Message())
			s.Sources = append(s.Sources, len(s.Sources))
		}
		if turn == 1 {
			messages[0].Time = chat.startTime()
		}
		if turn == chat.Transcript.Turns() {
			messages[len(messages)-1].NextChat = next
		}
		s.Transcript = s.Transcript.Append(messages...)
	}
	for _, probe := range chat.Probes {
		s.Probes = append(s.Probes, probe.Renumbered(func(index int) int { return start + index }))
	}
}

// WithLastChatEnded returns a copy after whose last turn a new chat has begun.
func (s *Scenario) WithLastChatEnded() *Scenario {
	ended, since := *s, s.Transcript.Afterwards()
	since.NextChat = cmp.Or(since.NextChat, &conversation.NextChat{})
	ended.Transcript, ended.Watched = s.Transcript.WithAfterwards(since), nil
	return &ended
}

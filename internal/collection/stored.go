package collection

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// Stored is a collection from a Library.
type Stored struct {
	Collection
	Head     chat.Head
	Findings *Findings
	// Spent sums the calls to real models that its sweeps have made.
	Spent Spent

	library *Library
	// It has a log or, if it is made of watched chats, those and the settings of the latest.
	log            []json.RawMessage
	watched        []Conversation
	latestSettings memory.Settings
}

func (s *Stored) entryAt(index int) (e entry, err error) {
	err = json.Unmarshal(s.log[index], &e)
	return e, err
}

// readSummary reads the survey, the longest conversation and what was spent.
func (s *Stored) readSummary() error {
	first, err := s.entryAt(0)
	if err != nil {
		return err
	}
	s.Survey = *first.Survey
	for i := 1 + len(s.Survey.Listed); i < len(s.log); i++ {
		paid, err := s.entryAt(i)
		if err != nil {
			return err
		}
		s.Spent.add(*paid.Spent)
	}
	longest, err := s.At(s.Survey.Longest)
	s.Survey.longest = longest.Scenario
	return err
}

func (s *Spent) add(more Spent) {
	s.Calls += more.Calls
	s.Tokens += more.Tokens
}

// At returns the conversation at a position.
func (s *Stored) At(position int) (Conversation, error) {
	if position < 0 || position >= len(s.Survey.Listed) {
		return Conversation{}, memory.InputError("the collection has no such conversation")
	}
	if s.IsWatched() {
		return s.watched[position], nil
	}
	e, err := s.entryAt(1 + position)
	if err != nil {
		return Conversation{}, err
	}
	return Conversation{Name: s.Survey.Listed[position].Name, Scenario: e.Conversation.scenario()}, nil
}

func (s *Stored) each(visit func(Conversation) error) error {
	for position := range s.Survey.Listed {
		conversation, err := s.At(position)
		if err == nil {
			err = visit(conversation)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Tune tries the settings of a sweep that have no tally yet, those that need no real model first. If the others need more calls
// than are confirmed, it leaves them and returns the number to confirm. The calls that it makes are noted however it ends.
func (s *Stored) Tune(ctx context.Context, sweep lab.Sweep, confirmed int, report func(Progress)) (toConfirm int, err error) {
	var made Spent
	s.Report = func(p Progress) {
		made = Spent{Calls: p.Calls, Tokens: p.Tokens}
		report(p)
	}
	isPaid := func(settings memory.Settings) bool { return lab.CallsRealModels(settings) }
	if err := s.Try(ctx, slices.DeleteFunc(s.Findings.Left(sweep), isPaid), s.Findings); err != nil {
		return 0, err
	}
	paid := slices.DeleteFunc(s.Findings.Left(sweep), func(settings memory.Settings) bool { return !isPaid(settings) })
	calls, err := s.Forecast(ctx, paid...)
	if err != nil || calls > confirmed {
		return calls, err
	}
	err = s.Try(ctx, paid, s.Findings)
	return 0, errors.Join(err, s.noteSpent(context.WithoutCancel(ctx), made))
}

func (s *Stored) noteSpent(ctx context.Context, made Spent) error {
	if made.Calls == 0 || s.IsWatched() { // the calls on a chat are on its own bill
		return nil
	}
	s.Spent.add(made)
	note, _ := json.Marshal(entry{Spent: &made}) // numbers always encode
	for {
		head, err := s.library.chats.Store().Head(ctx, s.Head.Ref())
		if err == nil {
			err = s.library.append(ctx, head, note)
		}
		if !errors.Is(err, chat.ErrConflict) {
			return asOurs(err)
		}
	}
}

// Replay runs one conversation under some settings, without calling a real model.
func (s *Stored) Replay(ctx context.Context, conversation Conversation, settings memory.Settings) (*lab.Replay, error) {
	settings = s.SettingsFor(conversation.Scenario, settings)
	replay, err := s.Replayer(conversation, settings).Replay(ctx, settings, model.CacheOnly, nil)
	replay.Sources = conversation.Sources
	return replay, err
}

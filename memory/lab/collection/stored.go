package collection

import (
	"context"
	"encoding/json"
	"errors"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// Stored is a collection from a Library.
type Stored struct {
	Collection
	Head            chat.Head
	FinishedReplays *FinishedReplays
	// Spent sums the calls to real models that its sweeps have made.
	Spent CallTotals

	library *Library
	// It has a log or, if it is made of chats, those and the settings of the latest.
	log            []json.RawMessage
	chats          []Conversation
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

func (s *CallTotals) add(more CallTotals) {
	s.Calls += more.Calls
	s.Tokens += more.Tokens
}

// At returns the conversation at a position.
func (s *Stored) At(position int) (Conversation, error) {
	if position < 0 || position >= len(s.Survey.Listed) {
		return Conversation{}, memory.InputError("the collection has no such conversation")
	}
	if s.IsOfChats() {
		return s.chats[position], nil
	}
	e, err := s.entryAt(1 + position)
	if err != nil {
		return Conversation{}, err
	}
	scenario, err := e.Conversation.scenario()
	return Conversation{Name: s.Survey.Listed[position].Name, Scenario: scenario}, err
}

func (s *Stored) conversations(visit func(Conversation) error) error {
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

// storedBill notes the calls on a stored collection in its log. A call counts from its beginning, with its input.
type storedBill struct {
	*Stored
	// begun is what has been noted of the calls that have not been added.
	begun CallTotals
}

func (b *storedBill) Begin(ctx context.Context, call memory.Call) error {
	begun := CallTotals{Calls: 1, Tokens: call.Tokens()}
	b.begun.add(begun)
	return b.noteSpent(ctx, begun)
}

func (b *storedBill) Add(ctx context.Context, calls ...chat.LabCall) error {
	correction := CallTotals{Calls: len(calls) - b.begun.Calls, Tokens: -b.begun.Tokens}
	for _, ended := range calls {
		correction.Tokens += ended.Call.Tokens()
	}
	b.begun = CallTotals{}
	return b.noteSpent(ctx, correction)
}

func (*storedBill) Finish(context.Context) error { return nil }

func (s *Stored) noteSpent(ctx context.Context, made CallTotals) error {
	ctx = context.WithoutCancel(ctx)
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

// Replay runs the conversation at a position under some settings, without calling a real model.
// Unless it is a chat, the conversation comes with the cached answers that the replay used.
func (s *Stored) Replay(ctx context.Context, position int, settings memory.Settings) (Conversation, *lab.Replay, error) {
	conversation, err := s.At(position)
	if err != nil {
		return conversation, nil, err
	}
	settings = s.SettingsFor(conversation.Scenario, settings)
	reading := s.Collection
	if !s.IsOfChats() {
		reading.Client.Cache = chat.KeepingAnswers(s.Client.Cache, conversation.Scenario)
	}
	replay, err := reading.replayer(conversation, position, settings).Replay(ctx, settings, model.CacheOnly, nil)
	return conversation, replay, err
}

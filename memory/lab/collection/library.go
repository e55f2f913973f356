package collection

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/text/prose"
)

// Library keeps the collections of the person who runs the server, in the store of their chats.
type Library struct {
	chats *chat.Service
	// These only save time. traffic and watched are by id.
	traffic  *lru.Cache[string, *cost.Traffic]
	watched  *lru.Cache[string, *Stored]
	finished *lru.Cache[finishedKey, *FinishedReplays]
	// A workshop has many chats, and the finished replays on each are small.
	finishedOnChats *lru.Cache[lab.ReplayerKey, *FinishedReplays]
}

// finishedKey is all that the finished replays on a collection depend on.
type finishedKey struct {
	traffic      *cost.Traffic
	defaultModel string
}

// finishedIn returns those with a key, which are empty at first.
func finishedIn[K comparable](cache *lru.Cache[K, *FinishedReplays], key K) *FinishedReplays {
	fresh := &FinishedReplays{}
	if known, found := cache.Get(key); found {
		return known
	}
	known, _, _ := cache.PeekOrAdd(key, fresh)
	return cmp.Or(known, fresh)
}

// owner sets collections apart from chats in the store. No seat of a workshop has this id.
const owner = "collections"

// NewLibrary takes the service of the person who runs the server.
func NewLibrary(chats *chat.Service) *Library {
	l := &Library{chats: chats}
	l.traffic, _ = lru.New[string, *cost.Traffic](8) // fails only on a size below 1
	l.watched, _ = lru.New[string, *Stored](2)
	l.finished, _ = lru.New[finishedKey, *FinishedReplays](8)
	l.finishedOnChats, _ = lru.New[lab.ReplayerKey, *FinishedReplays](256)
	return l
}

// ErrNotFound is for an id that no collection has.
var ErrNotFound = errors.New("there is no such collection; it may have been deleted or have expired")

const (
	mostConversations = 10_000
	errTooMany        = memory.LimitError("a collection may hold 10,000 conversations; split the file, or use memplay tune on the command line")
)

// Create stores every conversation of some files that can be read, all at once or not at all.
func (l *Library) Create(ctx context.Context, title string, files []formats.File) (id string, survey Survey, err error) {
	// They are kept from the reading that is surveyed, because a file may grow between two.
	var stored [][]json.RawMessage
	survey, _, err = surveyKeeping(ctx, FromFiles(files, true), func(c Conversation, position int) error {
		if position == mostConversations {
			return errTooMany
		}
		pieces, err := entry{Conversation: asStored(c.Scenario)}.inPieces()
		stored = append(stored[:position], pieces)
		return err
	})
	switch {
	case err != nil:
		return "", survey, err
	case len(survey.Listed) == 0 && len(survey.Skipped) == 0:
		return "", survey, formats.ErrEmpty
	case len(survey.Listed) == 0:
		first := survey.Skipped[0]
		return "", survey, memory.Invalid("no conversation could be read, of %s; %s: %s", prose.Number(len(survey.Skipped)), first.Name, first.Problem)
	}
	log, err := entry{Survey: &survey}.inPieces()
	if err != nil {
		return "", survey, err
	}
	log = append(log, slices.Concat(stored...)...)
	head := chat.Head{Owner: owner, ID: strings.ToLower(rand.Text()[:16]), Title: prose.Excerpt(title, chat.MaxTitle-1), Turns: len(survey.Listed)}
	for _, piece := range log {
		head.Size += len(piece)
	}
	return head.ID, survey, l.append(ctx, head, log...)
}

// TitleOf names a collection after the first of its files, or after their folder.
func TitleOf(files []formats.File) string {
	folder := path.Dir(files[0].Name)
	isElsewhere := func(f formats.File) bool { return !strings.HasPrefix(f.Name, folder+"/") }
	switch {
	case len(files) == 1:
		return path.Base(files[0].Name)
	case folder != "." && !slices.ContainsFunc(files, isElsewhere):
		return path.Base(folder)
	}
	return path.Base(files[0].Name) + " and " + prose.Count(len(files)-1, "other file")
}

func (l *Library) append(ctx context.Context, head chat.Head, entries ...json.RawMessage) error {
	change := chat.Change{Base: head.Revision}
	head.Revision, head.Updated = chat.NewRevision(), time.Now().Round(0)
	change.Record = chat.Record{Head: head, Current: json.RawMessage("{}"), Log: entries}
	return l.chats.Store().Write(ctx, change)
}

// List returns the collections' heads, the latest first. Turns counts their conversations.
func (l *Library) List(ctx context.Context) ([]chat.Head, error) {
	return l.chats.Store().List(ctx, owner)
}

// Delete removes a collection with its cached answers.
func (l *Library) Delete(ctx context.Context, id string) error {
	if traffic, known := l.traffic.Peek(id); known {
		l.finished.Remove(finishedKey{traffic: traffic, defaultModel: cost.StandIn})
		l.finished.Remove(finishedKey{traffic: traffic, defaultModel: memory.Builtin})
	}
	l.traffic.Remove(id)
	return asOurs(l.chats.Store().Delete(ctx, chat.Ref{Owner: owner, ID: id}))
}

func asOurs(err error) error {
	if errors.Is(err, chat.ErrNotFound) {
		return ErrNotFound
	}
	return err
}

// Open reads a collection, to be swept at some prices. Its conversations are parsed only when they are needed.
func (l *Library) Open(ctx context.Context, id string, prices cost.Prices) (*Stored, error) {
	open := l.openStored
	if isWatchedID(id) {
		open = l.openWatched
	}
	s, err := open(ctx, id)
	if err != nil {
		return nil, err
	}
	s.Prices, s.FinishedReplays = prices, finishedIn(l.finished, finishedKey{traffic: s.Survey.traffic, defaultModel: prices.DefaultModel()})
	return s, nil
}

func (l *Library) openStored(ctx context.Context, id string) (*Stored, error) {
	record, err := l.chats.Store().Load(ctx, chat.Ref{Owner: owner, ID: id})
	if err != nil {
		return nil, asOurs(err)
	}
	s := &Stored{Head: record.Head, library: l}
	if s.log, err = wholeEntries(record.Log); err != nil {
		return nil, err
	}
	s.Client = model.Client{Catalog: l.chats.Models(), Cache: l.chats.Store(), Owner: record.Ref().String()}
	s.Source, s.Scheduler = s.conversations, l.chats.Scheduler()
	s.billOf = func(Conversation) bill { return &storedBill{Stored: s} }
	if err := s.readSummary(); err != nil {
		return nil, err
	}
	s.Survey.traffic, err = l.trafficOf(s)
	return s, err
}

// trafficOf reads every conversation, unless that has been done lately.
func (l *Library) trafficOf(s *Stored) (*cost.Traffic, error) {
	if known, found := l.traffic.Get(s.Head.ID); found {
		return known, nil
	}
	traffic := &cost.Traffic{}
	for position := range s.Survey.Listed {
		conversation, err := s.At(position)
		if err != nil {
			return nil, err
		}
		addToTraffic(traffic, conversation, position)
	}
	known, _, _ := l.traffic.PeekOrAdd(s.Head.ID, traffic)
	return cmp.Or(known, traffic), nil
}

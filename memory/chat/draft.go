package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/model"
)

// draft is a chat that is being changed, by whoever holds its lock.
type draft struct {
	*Chat
	service *Service
	saved   *Chat
	limit   sizeLimit

	unsaved []json.RawMessage
	// mustKeep saves the unsaved entries even over the size limit. It is set for a paid call, and for the memory update of a stored
	// turn.
	mustKeep bool
	// logErr is why an entry could not be logged.
	logErr error

	clear     bool
	cacheFrom Ref
	answers   []formats.Answer
}

func (s *Service) draftOf(c *Chat, limit sizeLimit) *draft {
	return &draft{Chat: c.clone(), service: s, saved: c, limit: limit}
}

// log applies an entry and queues it for the store.
func (d *draft) log(e entry, known conversation.Transcript) {
	data, err := json.Marshal(e)
	if err == nil {
		err = d.apply(e, known, len(data))
	}
	d.logErr = cmp.Or(d.logErr, err)
	d.unsaved = append(d.unsaved, data)
	d.Tokens += e.tokens()
	d.mustKeep = d.mustKeep ||
		slices.ContainsFunc(e.calls(), func(c memory.Call) bool { return c.Spent() && c.Tokens()+c.RetriedTokens() > 0 })
}

// save commits what has changed, even if ctx is cancelled, and returns the new snapshot.
// The draft stays usable.
func (d *draft) save(ctx context.Context) (*Chat, error) {
	d.syncIndex(ctx, d.client())
	if d.unchanged() {
		return d.saved, nil
	}
	return d.write(ctx)
}

func (d *draft) write(ctx context.Context) (*Chat, error) {
	now, err := json.Marshal(current{
		Settings: storedSettings{Settings: d.Settings}, State: changeFrom(d.logged, d.Memory), Named: d.named,
		Lookups:    logUpdates(memory.Memory{}, d.Lookups),
		Unembedded: d.Unembedded, Stamp: d.Stamp, Offline: d.offline, LastRecall: d.LastRecall, AnswersSize: d.answersSize,
		Watched: d.Watched(), Begun: d.begun,
	})
	if err := cmp.Or(d.logErr, err); err != nil {
		return nil, err
	}
	d.Size = d.logSize + d.answersSize + len(now)
	if d.Size > d.saved.Size && !d.mustKeep && !d.clear {
		release, err := d.reserveSpace(ctx, len(now))
		if err != nil {
			return nil, err
		}
		defer release()
	}

	change := Change{Base: d.Revision, Clear: d.clear, CacheFrom: d.cacheFrom, Answers: d.answers}
	d.Revision = NewRevision()
	d.Updated = d.service.now().Round(0)
	d.Turns = len(d.History)
	if !d.named {
		d.Title = d.openingWords()
	}
	change.Record = Record{Head: d.Head, Current: now, Log: d.unsaved}
	if err := d.service.store.Write(context.WithoutCancel(ctx), change); err != nil {
		return nil, err
	}
	saved := d.Chat
	d.service.open.Add(saved.Ref(), saved)
	*d = *d.service.draftOf(saved, d.limit)
	return saved, nil
}

func (d *draft) unchanged() bool {
	return d.Revision != 0 && len(d.unsaved) == 0 && !d.clear && slices.Equal(d.begun, d.saved.begun) &&
		d.Head == d.saved.Head && d.named == d.saved.named && d.Settings == d.saved.Settings &&
		d.Unembedded == d.saved.Unembedded && slices.Equal(d.Lookups, d.saved.Lookups) &&
		d.Memory.State == d.saved.Memory.State && slices.Equal(d.Memory.Histories, d.saved.Memory.Histories)
}

func (d *draft) client() model.Client {
	client := d.service.client(d.Chat)
	client.BeforeCall = d.storeBegun
	return client
}

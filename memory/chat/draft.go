package chat

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"

	"memplay/memory"
	"memplay/memory/model"
)

// draft is a chat that is being changed, by whoever holds its lock.
type draft struct {
	*Chat
	service *Service
	saved   *Chat
	unsaved []entry

	clear     bool
	cacheFrom Ref
}

func (s *Service) draftOf(c *Chat) *draft { return &draft{Chat: c.clone(), service: s, saved: c} }

// log applies an entry and queues it for the store.
func (d *draft) log(e entry, known memory.Transcript) {
	if err := d.apply(e, known); err != nil {
		panic("chat: a new log entry is invalid: " + err.Error())
	}
	d.unsaved, d.Tokens = append(d.unsaved, e), d.Tokens+e.tokens()
}

// save commits what has changed, even if ctx is cancelled, and returns the new snapshot.
// The draft stays usable.
func (d *draft) save(ctx context.Context) (*Chat, error) {
	d.syncIndex(ctx, d.crew())
	if d.unchanged() {
		return d.saved, nil
	}
	change := Change{Base: d.Revision, Clear: d.clear, CacheFrom: d.cacheFrom}
	d.Revision, d.Updated, d.Turns = 1+rand.Int64N(math.MaxInt64), d.service.now().Round(0), len(d.History)
	if !d.named {
		d.Title = d.openingWords()
	}
	change.Head = d.Head

	now := current{
		Settings: d.Settings, State: changeFrom(d.logged, d.Memory), Named: d.named, Replayed: d.Replayed,
		Unembedded: d.Unembedded, Stamp: d.Stamp, Offline: d.offline, LastRecall: d.LastRecall,
	}
	var err error
	if change.Current, err = json.Marshal(now); err != nil {
		return nil, err
	}
	for _, e := range d.unsaved {
		data, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		change.Log = append(change.Log, data)
	}
	if err := d.service.store.Write(context.WithoutCancel(ctx), change); err != nil {
		return nil, err
	}
	saved := d.Chat
	d.service.open.Add(saved.Ref(), saved)
	*d = *d.service.draftOf(saved)
	return saved, nil
}

func (d *draft) unchanged() bool {
	return d.Revision != 0 && len(d.unsaved) == 0 && !d.clear &&
		d.Head == d.saved.Head && d.named == d.saved.named && d.Settings == d.saved.Settings && d.Unembedded == d.saved.Unembedded && d.Replayed == d.saved.Replayed &&
		d.Memory.State == d.saved.Memory.State && d.Memory.Notes == d.saved.Memory.Notes
}

func (d *draft) crew() model.Crew { return d.service.crew(d.Chat) }

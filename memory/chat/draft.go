package chat

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"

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
	cacheFrom string
}

func (s *Service) draftOf(c *Chat) *draft { return &draft{Chat: c.clone(), service: s, saved: c} }

// log applies an entry and queues it for the store.
func (d *draft) log(e entry, known memory.Transcript) {
	if err := d.apply(e, known); err != nil {
		panic("chat: a new log entry is invalid: " + err.Error())
	}
	d.unsaved = append(d.unsaved, e)
}

// save commits what has changed, even if ctx is cancelled, and returns the new snapshot.
// The draft stays usable.
func (d *draft) save(ctx context.Context) (*Chat, error) {
	if d.unchanged() {
		return d.saved, nil
	}
	change := Change{Base: d.Revision, Clear: d.clear, CacheFrom: d.cacheFrom}
	d.Revision, d.Updated, d.Turns = 1+rand.Int64N(math.MaxInt64), d.service.now().Round(0), len(d.History)
	if !d.named {
		d.Title = d.openingWords()
	}
	change.Head = d.Head

	var err error
	if change.Current, err = json.Marshal(current{d.Settings, d.Memory.State, d.named}); err != nil {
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
	d.service.open.Add(saved.ID, saved)
	*d = *d.service.draftOf(saved)
	return saved, nil
}

func (d *draft) unchanged() bool {
	return d.Revision != 0 && len(d.unsaved) == 0 && !d.clear &&
		d.Head == d.saved.Head && d.named == d.saved.named && d.Settings == d.saved.Settings && d.Memory.State == d.saved.Memory.State
}

func (d *draft) summarizer(spending model.Spending) memory.Summarizer {
	return d.service.models.Summarizer(d.service.store, d.ID, spending)
}

// rebuild derives memory afresh from the transcript. If a turn was settled under the same settings,
// it goes on from there, which is quicker and gives back the very summary that was paid for.
func (d *draft) rebuild(ctx context.Context, summarizer memory.Summarizer) {
	start := memory.New(d.Settings)
	for _, t := range slices.Backward(d.History[d.editsSince:]) {
		if t.After.Settings.SameMemory(d.Settings) && t.After.PendingCount() == 0 {
			start.Transcript, start.State = t.After.Transcript, t.After.State
			break
		}
	}
	d.Memory = start.Rebuild(ctx, d.logged.Transcript, d.Edit(), summarizer)
}

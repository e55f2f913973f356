package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// A stored chat becomes a person's once a later chat is started in it. All of that person's chats then share one log and one lifetime,
// so nothing that is saved can outlast its messages or reach anyone else.

// UsualDaysLater is how long after the last message a new chat starts, unless something says otherwise. MostDaysLater is ten years.
const (
	UsualDaysLater = 7
	MostDaysLater  = 3650
)

// now is the person's time, which is ahead of the clock if a chat was started days later.
func (d *draft) now() time.Time {
	return slices.MaxFunc([]time.Time{d.service.now().Truncate(time.Second), d.Memory.Transcript.LatestTime()}, time.Time.Compare)
}

// StartLaterChat ends the present chat, and starts the person's next one some days after its last message, but not in the past.
// If the present chat is empty, it only gives that its date.
func (s *Service) StartLaterChat(ctx context.Context, id string, days int) (*Chat, error) {
	if days < 0 || days > MostDaysLater {
		return nil, memory.Invalid("days must be from 0 to %d, not %d", MostDaysLater, days)
	}
	return s.changeAfterwards(ctx, id, func(d *draft, since *conversation.Afterwards) error {
		t, now := d.Memory.Transcript, s.now().Truncate(time.Second)
		start := cmp.Or(t.TimeOf(len(t)-1), now).AddDate(0, 0, days)
		since.NextChat = &conversation.NextChat{Time: slices.MaxFunc([]time.Time{start, now}, time.Time.Compare)}
		return nil
	})
}

// longestMemory is in bytes.
const longestMemory = 2000

// CorrectMemory gives the saved memory that has one text another, or with an empty one deletes it. Its message stays as it is.
func (s *Service) CorrectMemory(ctx context.Context, id, old, text string) (*Chat, error) {
	text = strings.Join(strings.Fields(text), " ")
	if err := memory.CheckText(text); err != nil {
		return nil, err
	}
	if len(text) > longestMemory {
		return nil, memory.InputError("a memory may have 2,000 bytes; shorten it")
	}
	return s.changeAfterwards(ctx, id, func(d *draft, since *conversation.Afterwards) error {
		for one := range policy.Memories(d.Memory).Latest() {
			if one.IsStored() && one.Text == old {
				since.Corrections = append(slices.Clip(since.Corrections), conversation.Correction{Old: old, New: text})
				return nil
			}
		}
		return StaleError("that memory has changed since this page was drawn, perhaps in another tab, so nothing was done")
	})
}

// changeAfterwards lets edit change the record of what has happened since the last turn.
func (s *Service) changeAfterwards(ctx context.Context, id string, edit func(*draft, *conversation.Afterwards) error) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		switch {
		case d.Watched():
			return errWatched
		case d.Last() == nil:
			return memory.InputError("nothing has been said yet; send a message first")
		}
		since := d.logged.Transcript.Afterwards()
		if err := edit(d, &since); err != nil {
			return err
		}
		d.noteAfterwards(since)
		return nil
	})
}

func (d *draft) noteAfterwards(since conversation.Afterwards) {
	d.log(entry{Afterwards: &since}, nil)
	d.Memory = d.Memory.WithTranscript(d.logged.Transcript)
}

package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/formats/recording"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// MaxID is the length of the longest id.
const MaxID = 128

var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:@-]{0,127}$`)

const idRule = "must be 1 to 128 letters, digits or . _ : @ -, and start with a letter or digit"

// Create starts an empty chat. An empty id gets a random one, and a ttl of 0 follows the server's.
func (s *Service) Create(ctx context.Context, id string, ttl time.Duration, settings memory.Settings) (*Chat, error) {
	if id == "" {
		id = newID()
	}
	if !validID.MatchString(id) {
		return nil, memory.InputError("id " + idRule)
	}
	if settings.IsRecorded() {
		return nil, errNoRecording
	}
	if err := s.check(settings, s.Defaults()); err != nil {
		return nil, err
	}
	if err := s.removeIfExpired(ctx, s.Ref(id)); err != nil {
		return nil, err
	}
	return s.create(ctx, newChat(Head{Owner: s.person.ID, ID: id, TTL: ttl}, settings), leaveEmpty)
}

// CreateOffline starts a chat with a title, whose agent searches only the bundled corpus. Its id must be free.
func (s *Service) CreateOffline(ctx context.Context, id, title string, settings memory.Settings) (*Chat, error) {
	if err := s.removeIfExpired(ctx, s.Ref(id)); err != nil {
		return nil, err
	}
	c := newChat(Head{Owner: s.person.ID, ID: id, Title: title}, settings)
	c.named, c.offline = true, true
	return s.create(ctx, c, leaveEmpty)
}

// Blank returns the id of a chat with no messages: the one on show if that is empty and has no title, or else a new one.
func (s *Service) Blank(ctx context.Context, onShow string) (id string, err error) {
	busy, err := s.Busy(ctx, onShow)
	if err != nil {
		return "", err
	}
	c, err := s.Get(ctx, onShow)
	if errors.Is(err, ErrNotFound) || err == nil && (busy || c.Turns > 0 || c.Title != "" || c.Watched()) {
		c, err = s.Create(ctx, "", 0, s.Defaults())
	}
	if err != nil {
		return "", err
	}
	return c.ID, nil
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

// Fork copies a chat up to and including the given turn, with its present settings. The copy is the person's, whoever owns the source.
func (s *Service) Fork(ctx context.Context, source *Chat, turn int) (*Chat, error) {
	if turn < 1 || turn > len(source.History) {
		return nil, memory.Invalid("there is no turn %d to fork at; this chat has %s", turn, prose.Count(len(source.History), "turn"))
	}
	title := fmt.Sprintf("%s (fork at turn %d)", prose.Excerpt(source.Title, titleLength), turn)
	head := Head{Owner: s.person.ID, ID: newID(), Title: title, TTL: source.TTL}
	if source.Watched() {
		fork := newChat(head, policy.WithoutRecording(source.Settings))
		return s.create(ctx, fork, func(d *draft) error { return d.forkWatched(ctx, source, turn) })
	}
	return s.create(ctx, newChat(head, source.Settings), func(d *draft) error { return d.copyFrom(ctx, source, turn) })
}

func (d *draft) copyFrom(ctx context.Context, source *Chat, turn int) error {
	d.named = true
	d.Memory.Histories = source.Memory.Histories
	d.LastRecall = source.LastRecall
	d.cacheFrom, d.answersSize = source.Ref(), source.answersSize
	// The messages are shared with the source, so the fork's next append must copy.
	shared := slices.Clip(source.Memory.Transcript.UpTo(turn))
	err := d.service.person.Scheduler.Each(ctx, turn, func(i int) error {
		t := *source.History[i]
		t.After.Transcript = shared.UpTo(i + 1) // which has what happened after the turn too
		d.log(d.exchangeEntry(t), shared)
		d.logMemoryUpdate(t)
		if t.Number() == min(source.editsSince, turn) {
			d.log(entry{DiscardEdits: true}, nil)
		}
		return d.checkSpace(0)
	})
	if err != nil {
		return err
	}
	for _, e := range source.edits {
		if e.Turn <= turn {
			d.log(entry{Edit: &e}, nil)
		}
	}
	d.track(source.probesUpTo(turn))
	// The source's cache entries become the fork's only when it is saved.
	client := d.client()
	client.Owner = source.Ref().String()
	if err := d.rebuild(ctx, client); err != nil {
		return err
	}
	d.syncIndex(ctx, client)
	return nil
}

// MaxTitle is the most characters in a chat's title.
const MaxTitle = 120

// Rename gives a chat a title.
func (s *Service) Rename(ctx context.Context, id, title string) (*Chat, error) {
	title = strings.Join(strings.Fields(title), " ")
	if title == "" || utf8.RuneCountInString(title) > MaxTitle || !utf8.ValidString(title) {
		return nil, memory.Invalid("a title must be 1 to %d characters of text", MaxTitle)
	}
	return s.change(ctx, id, func(d *draft) error {
		d.Title, d.named = title, true
		return nil
	})
}

// Clear removes a chat's messages and everything derived from them. Its settings stay.
func (s *Service) Clear(ctx context.Context, id string) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		d.empty(d.Settings)
		return nil
	})
}

// StartAgain leaves a chat as CreateOffline makes one. It stays the same chat, so a broadcast of it goes on.
func (s *Service) StartAgain(ctx context.Context, id, title string, settings memory.Settings) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		d.empty(settings)
		d.Title = title
		d.named = true
		d.offline = true
		d.LastRecall = 0
		return nil
	})
}

func (d *draft) empty(settings memory.Settings) {
	empty := newChat(d.Head, settings)
	empty.named = d.named
	empty.Stamp = d.Stamp
	empty.offline = d.offline
	empty.Tokens = 0
	empty.LastRecall = d.LastRecall
	if d.Watched() {
		empty.Recording = &recording.Recording{}
	}
	d.Chat, d.clear = empty, true
}

// Delete removes a chat, once any turn that is running has ended.
func (s *Service) Delete(ctx context.Context, id string) error {
	unlock, err := s.lock(ctx, id)
	if err != nil {
		return err
	}
	defer unlock()
	if s.precondition != nil {
		if c, unreadable := s.load(ctx, id); unreadable == nil { // one that cannot be read may still be removed
			err = s.precondition(c)
		}
	}
	if err != nil {
		return err
	}
	return s.remove(ctx, s.Ref(id))
}

// List returns the chats, the latest change first, and removes those that have expired.
func (s *Service) List(ctx context.Context) ([]Head, error) {
	heads, err := s.store.List(ctx, s.person.ID)
	for _, h := range heads {
		// A store with its own expiry cannot find the chats that were written before the TTL was set.
		if !s.expired(h) {
			continue
		}
		if err := s.removeIfExpired(ctx, h.Ref()); err != nil {
			slog.Warn("an expired chat could not be removed", "error", err)
		}
	}
	return slices.DeleteFunc(heads, s.expired), err
}

// DeleteAll removes every chat of the person's, and waits for one that is being made.
func (s *Service) DeleteAll(ctx context.Context) error {
	unlock, err := s.locks.Acquire(ctx, s.Ref(createLockID))
	if err != nil {
		return err
	}
	defer unlock()
	heads, err := s.store.List(ctx, s.person.ID)
	for _, h := range heads {
		if failure := s.Delete(ctx, h.ID); !errors.Is(failure, ErrNotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

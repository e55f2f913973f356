package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// WatchedPrefix starts the id of every chat that records a watched application, so that a list of heads shows which may.
const WatchedPrefix = "watched-"

const errWatched = memory.InputError("only the watched application adds to this conversation; fork it to get a copy that you can change")

// Watched reports whether the chat records an application. Its History is then what that application sent.
func (c *Chat) Watched() bool { return c.Recording != nil }

// IsRecording reports whether the chat shows what an application sent, so that the strategy AsRecorded suits it.
func (c *Chat) IsRecording() bool { return c.Watched() || c.Memory.Transcript.ShowsWhatWasSent() }

const errNoRecording = memory.InputError(
	`the strategy "recorded" is for a watched chat, or an imported log that has usage; this chat is neither`,
)

// ListWatched returns the heads whose ids are those of watched chats, the latest change first.
func (s *Service) ListWatched(ctx context.Context) ([]Head, error) {
	heads, err := s.List(ctx)
	return slices.DeleteFunc(heads, func(h Head) bool { return !strings.HasPrefix(h.ID, WatchedPrefix) }), err
}

// AddWatched adds a call to a watched chat. A first call creates the chat, with the name as its title unless that is empty.
// It returns ErrConflict or ErrNotFound if the chat is no longer as it was when the call was placed.
func (s *Service) AddWatched(ctx context.Context, id, name string, a recording.Addition) (*Chat, error) {
	add := func(d *draft) error { return d.addWatched(ctx, a) }
	c, err := s.change(ctx, id, add)
	if !errors.Is(err, ErrNotFound) || a.Follows > 0 {
		return c, err
	}
	if err := s.removeIfExpired(ctx, s.Ref(id)); err != nil {
		return nil, err
	}
	settings := policy.Recorded(s.Defaults())
	// Replays are priced as the application's model, which only the built-in model can stand in for.
	settings.Model, settings.Summarizer = memory.Builtin, policy.New(settings).Settings.Summarizer
	c = newChat(Head{Owner: s.person.ID, ID: id, Title: prose.Excerpt(name, MaxTitle-1)}, settings)
	c.named, c.Recording = name != "", &recording.Recording{}
	return s.create(ctx, c, add)
}

func (d *draft) addWatched(ctx context.Context, a recording.Addition) error {
	switch {
	case !d.Watched():
		return memory.InputError("a chat that was not watched has the id of this conversation; delete that chat")
	case a.Follows != len(d.Recording.Calls):
		return ErrConflict
	}
	first, before := d.Recording.FirstRequest(), d.logged.Transcript
	d.log(entry{Watched: d.Recording.EntryFor(a)}, nil)
	if d.logErr != nil {
		return d.logErr
	}
	d.takeInRecording()
	if now := d.Recording.FirstRequest(); first == nil || now.Sent != first.Sent {
		d.Settings = suitedTo(d.Settings, now)
	}
	if d.Settings.ToolSchemas == "" && !a.IsSideCall {
		d.Settings.ToolSchemas = a.Prompt.Tools
	}
	d.dropProbesFrom(firstReplaced(before, d.logged.Transcript))
	return d.rebuild(ctx, d.client())
}

// fillWatched gives a new chat the calls of an exported one.
func (d *draft) fillWatched(ctx context.Context, from *formats.Scenario) error {
	d.Title, d.named = prose.Excerpt(from.Title, MaxTitle-1), from.Title != ""
	for _, e := range from.Watched.Entries {
		d.log(entry{Watched: e}, nil)
	}
	if err := cmp.Or(d.logErr, d.checkSpace(0)); err != nil {
		return err
	}
	d.takeInRecording()
	d.Settings = suitedTo(d.Settings, d.Recording.FirstRequest())
	d.Settings.ToolSchemas = from.ToolSchemas
	d.track(from.Probes)
	return d.rebuild(ctx, d.client())
}

// firstReplaced is the index after the last answer that two versions of a transcript share.
func firstReplaced(before, now conversation.Transcript) int {
	end := min(len(before), len(now))
	for end > 0 && (now[end-1].Sent == nil || now[end-1].Sent != before[end-1].Sent) {
		end--
	}
	return end
}

// suitedTo takes the instructions, the tools and the model from a conversation's first request.
func suitedTo(s memory.Settings, first *recording.Call) memory.Settings {
	instructions := first.Sent.Instructions()
	s.Instructions, s.ToolSchemas = strings.ToValidUTF8(instructions[:min(len(instructions), memory.MaxText)], ""), first.Sent.Tools
	s.Encoding, _ = tokens.ForModel(first.Model)
	if listed, found := modeltable.Of(modeltable.SpecOf(first.Model)); found {
		s.PriceAs = listed.Spec
	}
	return s
}

// dropProbesFrom stops tracking the facts that name a message from an index on.
func (d *draft) dropProbesFrom(index int) {
	if gone := slices.DeleteFunc(slices.Clone(d.Probes), func(p formats.Probe) bool { return !namesMessageFrom(p, index) }); len(gone) > 0 {
		d.log(entry{Untrack: gone}, nil)
	}
}

// applyWatched leaves the transcript behind, until takeInRecording.
func (c *Chat) applyWatched(e *recording.Entry) (err error) {
	c.Recording, err = cmp.Or(c.Recording, &recording.Recording{}).With(e)
	return err
}

// takeInRecording brings the transcript up to date with the recording, and drops the turns of History that this has changed.
func (c *Chat) takeInRecording() {
	var sameTurns int
	c.Recording, sameTurns = c.Recording.Arranged()
	c.logged.Transcript = c.Recording.Transcript
	if sameTurns < len(c.History) {
		c.changedTurn = c.History[sameTurns]
		c.keepTurns(sameTurns)
	}
}

// completeHistory gives History the turns of the recording that it lacks, and all of them anew if the settings have changed.
// Under AsRecorded, memory is then as the last of them left it.
func (c *Chat) completeHistory(ctx context.Context) {
	m := policy.New(policy.Recorded(c.Settings))
	if last := c.Last(); last != nil && *last.After.Settings == *m.Settings {
		m = last.After
	} else {
		c.keepTurns(0)
	}
	var known []memory.Request
	if old := c.changedTurn; old != nil && *old.After.Settings == *m.Settings {
		known = old.MadeRequests()
	}
	c.changedTurn = nil
	calls := map[int]*recording.Call{}
	for _, call := range c.Recording.Calls {
		if call.Kind == recording.Request {
			calls[call.Sent.At] = call
		}
	}
	for t := c.Recording.Transcript; m.Transcript.Turns() < t.Turns(); {
		turn := withDetails(m.RecordAgain(ctx, t, known), calls)
		c.appendTurn(&turn)
		m = turn.After
	}
	if c.Settings.IsRecorded() {
		c.Memory, c.Lookups = m, nil
	}
}

// forkWatched makes an ordinary chat of a watched one's messages, as an import would.
func (d *draft) forkWatched(ctx context.Context, source *Chat, turn int) error {
	copied := &formats.Scenario{Title: d.Title, Probes: source.probesUpTo(turn)}
	t := source.Memory.Transcript
	saved := t.UpTo(turn).Saved()
	for n := 1; n <= turn; n++ {
		var messages []*conversation.Message
		for _, m := range saved[t.Start(n):t.End(n)] {
			messages = append(messages, m.Message())
		}
		copied.Transcript = copied.Transcript.Append(messages...)
	}
	return d.fill(ctx, copied)
}

package chat

import (
	"context"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
	"memplay/memory/model"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Import stores a conversation as a new chat, by replaying it. It never calls a real model: what would need one is left pending.
// The chat is stored whole or not at all. The notices say what of the file the chat lacks.
func (s *Service) Import(ctx context.Context, from *formats.Scenario) (c *Chat, notices []string, err error) {
	settings, swapped := s.withOfferedModels(from.OpeningSettings(s.Defaults()))
	if err := s.check(settings, s.Defaults()); err != nil {
		return nil, nil, err
	}
	empty := newChat(Head{Owner: s.person.ID, ID: newID()}, settings)
	fill := (*draft).fill
	if from.Watched != nil {
		empty.ID, empty.Recording, fill = WatchedPrefix+empty.ID, &recording.Recording{}, (*draft).fillWatched
	}
	c, err = s.create(ctx, empty, func(d *draft) error { return fill(d, ctx, from) })
	if err != nil {
		return nil, nil, err
	}
	return c, slices.Concat(from.Notices, swapped), nil
}

// withOfferedModels puts the default in place of each model that this server does not have.
func (s *Service) withOfferedModels(settings memory.Settings) (_ memory.Settings, notices []string) {
	for _, role := range []struct {
		spec     *string
		fallback string
		offered  []string
	}{
		{&settings.Model, s.Defaults().Model, s.models.Specs()},
		{&settings.Summarizer, s.Defaults().Summarizer, append(s.models.Specs(), "")},
		{&settings.Embedder, s.Defaults().Embedder, append(s.models.EmbedderSpecs(), "")},
	} {
		if !slices.Contains(role.offered, *role.spec) {
			const notice = "The file's model %q is not offered here, so the default takes its place."
			notices = append(notices, fmt.Sprintf(notice, prose.Excerpt(*role.spec, 80)))
			*role.spec = role.fallback
		}
	}
	if settings.IsCommand() && !s.models.OffersCommand() {
		settings = policy.FullHistory(settings)
		notices = append(notices, "The file was made with a memory command, and none is named here, so it opens with full history.")
	}
	if _, listed := modeltable.Of(settings.PriceAs); settings.PriceAs != "" && !listed {
		const notice = "The file is priced as %q, which is not in the table of models, so that is left out."
		notices = append(notices, fmt.Sprintf(notice, prose.Excerpt(settings.PriceAs, 80)))
		settings.PriceAs = ""
	}
	return settings, slices.Compact(notices)
}

func (d *draft) fill(ctx context.Context, from *formats.Scenario) error {
	client, cache := d.client(), fileAnswers{}
	client.Cache = cache
	d.answers = from.Answers
	for _, answer := range from.Answers {
		cache[answer.Key] = answer.Value
		d.answersSize += len(answer.Key) + len(answer.Value)
	}
	textSize := 0
	for _, m := range from.Transcript {
		textSize += len(m.Readable())
	}
	if err := d.checkSpace(textSize); err != nil {
		return err
	}
	d.Title = prose.Excerpt(from.Title, MaxTitle-1)
	d.named = d.Title != ""
	roles := client.Roles(model.CacheOnly)
	d.takeEdit(from.Edit)
	var err error
	if d.Memory, err = client.Prepare(ctx, d.Memory, d.Memory.RecordedRequests(from.Transcript, nil)); err != nil {
		return err
	}
	err = d.service.person.Scheduler.Each(ctx, from.Transcript.Turns(), func(int) error { return d.record(ctx, roles, from) })
	if err != nil {
		return err
	}
	// An inline summary that is not cached has left its exchanges in the window, where they should be pending.
	// And after an edit, only a rebuild makes the calls whose answers an export holds.
	if d.Last() != nil && (d.Last().NoSummary || from.Edit != nil) {
		d.Memory = policy.New(d.Settings).Rebuild(ctx, roles, d.logged.Transcript, d.Edit()).Reread(ctx, roles, d.Memory.Histories)
	}
	d.track(from.Probes)
	return ctx.Err()
}

// fileAnswers is the call cache of a chat that is not stored yet, by key.
type fileAnswers map[string][]byte

func (a fileAnswers) Cached(_ context.Context, _, key string) ([]byte, error) { return a[key], nil }

func (a fileAnswers) Cache(_ context.Context, _, key string, value []byte) error {
	a[key] = value
	return nil
}

// record replays the next turn of a file.
func (d *draft) record(ctx context.Context, roles memory.Roles, from *formats.Scenario) error {
	turn := d.Memory.Record(ctx, roles, from.Transcript, nil)
	turn = asRecordedIn(memory.Imported, turn)
	d.log(d.exchangeEntry(turn), turn.After.Transcript)
	turn = turn.UpdateMemory(ctx, roles)
	d.logMemoryUpdate(turn)
	d.Memory = turn.After
	d.takeEdit(from.Edit)
	return d.checkSpace(0)
}

// asRecordedIn names the source of the replies, Imported or Watched, on the calls that stand for them.
func asRecordedIn(source string, t memory.Turn) memory.Turn {
	t.Requests = slices.Clone(t.Requests)
	for i := range t.Requests {
		if call := &t.Requests[i].Call; call.Recorded() {
			call.Model = source
		}
	}
	return t
}

// takeEdit applies e, which may be nil, if it was made after the draft's last turn.
func (d *draft) takeEdit(e *memory.Edit) {
	if e == nil || e.Turn != len(d.History) {
		return
	}
	d.log(entry{Edit: e}, nil)
	d.Memory = d.Memory.WithEditIfDue(e)
}

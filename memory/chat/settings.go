package chat

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Configure lets patch change a chat's settings, and rebuilds memory if they shape it.
// It never calls a real model: messages that would need one become pending. If ctx ends first, nothing changes.
func (s *Service) Configure(ctx context.Context, id string, patch func(*memory.Settings) error) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		old, next := d.Settings, d.Settings
		if err := patch(&next); err != nil {
			return err
		}
		if policy.New(next).Settings.Summarizer != d.Memory.Settings.Summarizer && next.SummaryPrompt == old.SummaryPrompt {
			next = policy.SuitedToSummarizer(next)
		}
		if err := d.setSettings(next); err != nil {
			return err
		}
		if !policy.SameMemory(d.Settings, old) || d.Watched() {
			return d.rebuild(ctx, d.client())
		}
		d.Memory.Policy = policy.For(d.Settings)
		return nil
	})
}

// ModelChoice has a spec for each role, as the settings do.
type ModelChoice struct{ Model, Summarizer, Embedder string }

func (c ModelChoice) applyTo(s memory.Settings) memory.Settings {
	s.Model, s.Summarizer, s.Embedder = c.Model, c.Summarizer, c.Embedder
	return s
}

// UseModels gives a chat some of the offered models. Until the program stops, the new chats of the person who runs it get them too.
func (s *Service) UseModels(ctx context.Context, id string, choice ModelChoice) (*Chat, error) {
	changed, err := s.Configure(ctx, id, func(settings *memory.Settings) error {
		*settings = choice.applyTo(*settings)
		return nil
	})
	if err == nil && s.person.ID == "" {
		s.chosenModels.Store(&choice)
	}
	return changed, err
}

// Adopt gives a chat settings that the lab has tried, and with them the very memory that the lab showed.
// Unlike Configure, it does not go on from a summary that the chat once had under the same settings.
func (s *Service) Adopt(ctx context.Context, id string, settings memory.Settings) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if err := d.setSettings(settings); err != nil {
			return err
		}
		if err := d.rebuildFrom(ctx, d.client(), policy.New(settings), nil); err != nil || !d.IsBehind() {
			return err
		}
		return d.rebuild(ctx, d.client()) // the lab lacks some answers, so the chat's own are the better start
	})
}

func (d *draft) setSettings(next memory.Settings) error {
	if next.IsRecorded() && !d.Settings.IsRecorded() && !d.IsRecording() {
		return errNoRecording
	}
	if err := d.service.check(next, d.Settings); err != nil {
		return err
	}
	if d.Settings.Recall > 0 && next.Recall == 0 {
		d.LastRecall = d.Settings.Recall
	}
	d.Settings = next
	return nil
}

// check lets a chat keep a model that is no longer offered, so that its other settings can still change.
func (s *Service) check(settings, old memory.Settings) error {
	if settings.IsCommand() && !old.IsCommand() && !s.models.OffersCommand() {
		return model.ErrNoCommand
	}
	if settings.Model != old.Model {
		if _, err := s.models.Get(settings.Model); err != nil {
			return err
		}
	}
	if settings.Summarizer != old.Summarizer && settings.Summarizer != "" {
		if _, err := s.models.Get(settings.Summarizer); err != nil {
			return err
		}
	}
	if settings.Embedder != old.Embedder && settings.Embedder != "" && !slices.Contains(s.models.EmbedderSpecs(), settings.Embedder) {
		const message = `the embedder %q is not offered here; leave it "". Whoever runs memplay can connect it, or name it with --embedder`
		return memory.Invalid(message, prose.Excerpt(settings.Embedder, 80))
	}
	if _, listed := modeltable.Of(settings.PriceAs); settings.PriceAs != old.PriceAs && settings.PriceAs != "" && !listed {
		return memory.Invalid("price_as must be a listed model with its provider, such as openai:gpt-6-luna, not %q",
			prose.Excerpt(settings.PriceAs, 80))
	}
	return policy.Validate(settings)
}

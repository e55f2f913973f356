package chat

import (
	"context"

	"memplay/memory"
	"memplay/memory/prose"
)

// Configure lets patch change a chat's settings, and rebuilds memory if they shape it.
// It never calls a real model: messages that would need one become pending. If ctx ends first, nothing changes.
func (s *Service) Configure(ctx context.Context, id string, patch func(*memory.Settings) error) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		old, next := d.Settings, d.Settings
		if err := patch(&next); err != nil {
			return err
		}
		if err := d.setSettings(next); err != nil {
			return err
		}
		if !d.Settings.SameMemory(old) {
			return d.rebuild(ctx, d.client())
		}
		d.Memory.Settings = memory.New(d.Settings).Settings
		return nil
	})
}

func (d *draft) setSettings(next memory.Settings) error {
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
	if settings.Embedder != old.Embedder && settings.Embedder != "" && settings.Embedder != s.models.EmbedderSpec() {
		return memory.Invalid(
			`the embedder %q is not offered here; leave it "", or start memplay with --embedder naming it`,
			prose.Excerpt(settings.Embedder, 80),
		)
	}
	return settings.Validate()
}

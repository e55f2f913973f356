package connect

import (
	"cmp"
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// Download is a model that Ollama can be asked to fetch. Size is what its registry gives.
type Download struct {
	Name, Size, Purpose string
	embeds              bool
}

func (d Download) spec() string { return "ollama:" + d.Name }

// ChosenIn returns a choice with the download in the role that it was suggested for.
func (d Download) ChosenIn(choice chat.ModelChoice) chat.ModelChoice {
	if d.embeds {
		choice.Embedder = d.spec()
	} else {
		choice.Model = d.spec()
	}
	return choice
}

var downloads = []Download{
	{Name: "llama3.2:3b", Size: "2 GB", Purpose: "A small chat model, for most laptops"},
	{Name: "gemma4:e2b", Size: "7.2 GB", Purpose: "A larger chat model"},
	{Name: "all-minilm", Size: "46 MB", Purpose: "An embedder, for recall by meaning", embeds: true},
}

// SmallModels are the cheap ones with which to start at each hosted provider.
var SmallModels = []string{
	"openai:gpt-6-luna", "anthropic:claude-haiku-5-5", "gemini:gemini-3.5-flash-lite", "openrouter:openai/gpt-6-luna",
	"openai:text-embedding-3-small", "gemini:gemini-embedding-2",
}

// Downloads lists the suggested models that the listing's source could fetch and does not have.
func (l Listing) Downloads() []Download {
	if !l.Source.CanPull() || l.Err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(downloads), func(d Download) bool { return l.has(d.spec()) })
}

// Pull fetches one of the suggested models, and lists its source again.
func (c *Connector) Pull(ctx context.Context, name string, progress func(model.PullProgress)) (Download, error) {
	for _, l := range c.Listings() {
		for _, d := range l.Downloads() {
			if d.Name != name {
				continue
			}
			if err := l.Source.Pull(ctx, name, progress); err != nil {
				return d, err
			}
			c.remember(listingOf(context.WithoutCancel(ctx), l.Source))
			return d, nil
		}
	}
	return Download{}, memory.InputError("that is not one of the suggested downloads; look for models again")
}

// Suggest keeps each model that a chat has, if the server offers it or a listing has it. In place of any other it picks from the
// latest listing that has the kind. It picks an embedder only if that is free, or if the chat's recall would use it.
func (c *Connector) Suggest(now memory.Settings) chat.ModelChoice {
	choice := chat.ModelChoice{Model: now.Model, Summarizer: now.Summarizer, Embedder: now.Embedder}
	for _, l := range slices.Backward(c.Listings()) {
		if !c.has(now.Model) {
			choice.Model = cmp.Or(l.pick(false), choice.Model)
		}
		if !c.has(now.Embedder) && (l.Source.IsLocal() || policy.Recalls(policy.New(now))) {
			choice.Embedder = cmp.Or(l.pick(true), choice.Embedder)
		}
	}
	return choice
}

// has reports whether a spec is that of a real model which is offered or listed.
func (c *Connector) has(spec string) bool {
	isListed := slices.ContainsFunc(c.Listings(), func(l Listing) bool { return l.has(spec) })
	return spec != memory.Builtin && (isListed || slices.Contains(c.catalog.Priceable(), spec))
}

func (l Listing) has(spec string) bool {
	return slices.ContainsFunc(l.Models, func(m model.Found) bool { return m.Spec == spec })
}

// pick returns a small model, or else the first. It returns nothing if the listing has none of the kind.
func (l Listing) pick(embeds bool) string {
	var specs []string
	for _, m := range l.Models {
		if m.Embeds == embeds {
			specs = append(specs, m.Spec)
		}
	}
	for _, preferred := range SmallModels {
		if slices.Contains(specs, preferred) {
			return preferred
		}
	}
	return cmp.Or(specs...)
}

// Package connect finds real models and adds them to a running server. What it finds, and any key that it is given, is never stored.
package connect

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model"
)

// Listing is what one source said when it was last asked.
type Listing struct {
	Source model.Source
	Models []model.Found
	// Err is fit to show. With it, there are no models.
	Err error
}

// Connector remembers the listings from which models are chosen.
type Connector struct {
	catalog *model.Catalog

	mu       sync.Mutex
	listings []Listing // the latest first
}

// New returns a connector that has contacted nothing.
func New(catalog *model.Catalog) *Connector { return &Connector{catalog: catalog} }

// Sources returns every provider that can be asked, each with the key that last worked for it.
func (c *Connector) Sources() []model.Source {
	sources := c.catalog.Sources()
	for _, l := range c.Listings() {
		sources[slices.IndexFunc(sources, func(s model.Source) bool { return s.Name() == l.Source.Name() })] = l.Source
	}
	return sources
}

// Listings returns the answers so far, the latest first.
func (c *Connector) Listings() []Listing {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.listings)
}

func (c *Connector) remember(latest ...Listing) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range latest {
		c.listings = slices.DeleteFunc(c.listings, func(old Listing) bool { return old.Source.Name() == l.Source.Name() })
	}
	c.listings = slices.Concat(latest, c.listings)
}

func listingOf(ctx context.Context, source model.Source) Listing {
	models, err := source.List(ctx)
	if err != nil {
		return Listing{Source: source, Err: err}
	}
	return Listing{Source: source, Models: models}
}

// ListLocal asks each program that may be running on this machine. One that is not there has that as its listing's error.
func (c *Connector) ListLocal(ctx context.Context) error {
	local := slices.DeleteFunc(c.Sources(), func(s model.Source) bool { return !s.IsLocal() })
	listings := make([]Listing, len(local))
	var asking sync.WaitGroup
	for i, source := range local {
		asking.Go(func() { listings[i] = listingOf(ctx, source) })
	}
	asking.Wait()
	if ctx.Err() == nil {
		c.remember(listings...)
	}
	return ctx.Err()
}

// ListHosted asks one provider. An empty key stands for the one that it already has. A key that the list refuses is not kept.
func (c *Connector) ListHosted(ctx context.Context, name, key string) (err error) {
	sources := c.Sources()
	i := slices.IndexFunc(sources, func(s model.Source) bool { return s.Name() == name && !s.IsLocal() })
	if i < 0 {
		return memory.InputError("choose one of the providers in the list")
	}
	source := sources[i]
	if key = strings.Trim(key, " \t\r\n\"'"); key != "" {
		if source, err = source.WithKey(key); err != nil {
			return err
		}
	}
	listing := listingOf(ctx, source)
	if listing.Err == nil {
		c.remember(listing)
	}
	return listing.Err
}

// Use connects the chosen models, and gives them to a chat if all of them work. The test calls go on its bill either way.
func (c *Connector) Use(
	ctx context.Context,
	chats *chat.Service,
	chatID string,
	choice chat.ModelChoice,
	testing func(spec string),
) ([]memory.Call, error) {
	calls, err := c.connect(ctx, choice, testing)
	var billed []chat.LabCall
	for _, call := range calls {
		billed = append(billed, chat.LabCall{Call: call})
	}
	if err := cmp.Or(err, chats.LabBill(chatID).Add(ctx, billed...)); err != nil {
		return calls, err
	}
	_, err = chats.UseModels(ctx, chatID, choice)
	return calls, err
}

// connect tests each real model of a choice, and stops at the first that fails. It tells testing before each call.
func (c *Connector) connect(ctx context.Context, choice chat.ModelChoice, testing func(spec string)) (calls []memory.Call, err error) {
	for _, wanted := range []model.Found{{Spec: choice.Model}, {Spec: choice.Summarizer}, {Spec: choice.Embedder, Embeds: true}} {
		tested := slices.ContainsFunc(calls, func(made memory.Call) bool { return made.Model == wanted.Spec })
		if wanted.Spec == "" || wanted.Spec == memory.Builtin || tested {
			continue
		}
		testing(wanted.Spec)
		call, err := c.test(ctx, wanted)
		if call != (memory.Call{}) {
			calls = append(calls, call)
		}
		if err != nil {
			return calls, err
		}
	}
	return calls, nil
}

// test connects a model that is in a listing. Any other must have been offered from the start.
func (c *Connector) test(ctx context.Context, wanted model.Found) (memory.Call, error) {
	for _, l := range c.Listings() {
		for _, m := range l.Models {
			if m.Spec == wanted.Spec && m.Embeds == wanted.Embeds {
				return l.Source.Connect(ctx, m)
			}
		}
	}
	return c.catalog.Test(ctx, wanted)
}

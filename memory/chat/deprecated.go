package chat

import (
	"context"
	"errors"

	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/shelf" //nolint:staticcheck // PersonalDoc was released with this type
	"memplay/memory/transcript"
)

// These are names of the first release, which programs may still use. Only they need the lab.

// The types of the deprecated fields of Config and Person.
type (
	releasedPrices = lab.Prices
	releasedPace   = lab.Pace //nolint:staticcheck // the field is deprecated too
)

// ConfiguredPrices returns the deprecated field Prices of the service's Config.
//
// Deprecated: Set Prices in handlers.Config.
func (s *Service) ConfiguredPrices() lab.Prices { return s.prices }

// Prices returns the Config's prices, and after them the user's own.
//
// Deprecated: The pages keep prices apart from chats.
func (s *Service) Prices(ctx context.Context) (lab.Prices, error) { return s.priceList().Read(ctx) }

// SetPrices replaces the user's prices for the models on offer.
//
// Deprecated: The pages keep prices apart from chats.
func (s *Service) SetPrices(ctx context.Context, own lab.Prices) error {
	return s.priceList().Set(ctx, s.models.Priceable(), own)
}

func (s *Service) priceList() prices.List {
	return prices.List{Server: s.prices, Own: PersonalDocument[prices.Own](s, prices.DocumentName)}
}

// Bench returns a replayer for a chat's conversation, which shares its call cache.
//
// Deprecated: Give Client to lab.NewReplayer.
func (s *Service) Bench(c *Chat, probes []transcript.Probe) *lab.Replayer {
	replayer := lab.NewReplayer(c.Memory.Transcript, probes, s.Client(c))
	replayer.Edit = c.Edit()
	replayer.Pace = releasedPace(s.Scheduler()) //nolint:staticcheck // its caller may change this field
	return replayer
}

// Experiment runs work on one of the chat's replayers, and then puts its calls on the chat's bill, however it ended.
// spent hears of each call, with how many there have been.
//
// Deprecated: Gather the calls with the replayer's Spent, and give them to AddToBill.
func (s *Service) Experiment(ctx context.Context, id string, replayer *lab.Replayer, spent func(calls int), work func() error) error {
	var calls []LabCall
	replayer.Spent = func(call lab.Spend) {
		calls = append(calls, LabCall(call))
		spent(len(calls))
	}
	failure := work()
	return errors.Join(failure, s.AddToBill(ctx, id, calls))
}

// Timeline gives the chat's memory after each turn, as it was then.
//
// Deprecated: Make a lab.Timeline from the chat's History and from Retriever.
func (s *Service) Timeline(c *Chat) lab.Timeline {
	after := func(turn int) memory.Memory { return c.History[turn-1].After }
	retriever, lock := s.Retriever(c)
	return lab.Timeline{Transcript: c.Memory.Transcript, After: after, Retriever: retriever, Lock: lock}
}

// Sweep is the former name of RemoveExpired.
//
// Deprecated: Use RemoveExpired.
func (s *Service) Sweep(ctx context.Context) error { return s.RemoveExpired(ctx) }

// WritePreview is NextSummary without the summary.
//
// Deprecated: Use NextSummary.
func (s *Service) WritePreview(ctx context.Context, id string) (*Chat, error) {
	c, _, err := s.NextSummary(ctx, id)
	return c, err
}

// PersonalDoc is the former name of PersonalDocument.
//
// Deprecated: Use PersonalDocument.
func PersonalDoc[T any](s *Service, name string) shelf.Doc[T] {
	return shelf.Doc[T]{Shelf: s.store, Key: PersonalDocument[T](s, name).Key}
}

// withPresentNames fills the person's fields from those that they replace.
func (p Person) withPresentNames() Person {
	if p.Limiter == nil {
		p.Limiter = p.Gate
	}
	if p.Scheduler == nil {
		p.Scheduler = memory.Scheduler(p.Pace)
	}
	return p
}

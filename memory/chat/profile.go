package chat

import (
	"context"
	"slices"

	"memplay/memory/lab"
	"memplay/memory/shelf"
)

// profile is what a person keeps apart from their chats. Its JSON is part of the stored format.
type profile struct {
	Prices lab.Prices `json:"prices,omitempty"`
	// Unpriced lists the models whose price they have cleared, which hides the server's too.
	Unpriced []string `json:"unpriced,omitempty"`
}

func (s *Service) profile() shelf.Doc[profile] { return PersonalDoc[profile](s, "profile") }

// PersonalDoc is the place of a document that belongs to the service's person.
func PersonalDoc[T any](s *Service, name string) shelf.Doc[T] {
	return shelf.Doc[T]{Shelf: s.store, Key: name + "/" + s.person.ID}
}

// Prices returns the server's prices, and after them the user's own.
func (s *Service) Prices(ctx context.Context) (lab.Prices, error) {
	p, err := s.profile().Read(ctx)
	cleared := func(price lab.Price) bool { return slices.Contains(p.Unpriced, price.Model) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(s.prices), cleared), p.Prices), err
}

// SetPrices replaces the user's prices for the models on offer. Those of other models are kept for when they return.
func (s *Service) SetPrices(ctx context.Context, prices lab.Prices) error {
	return s.SetPricesOf(ctx, s.models.Priceable(), prices)
}

// ClearPrices leaves some models with no price for the user, even where the server has one.
func (s *Service) ClearPrices(ctx context.Context, models []string) error {
	_, err := s.profile().Revise(ctx, func(p *profile) error {
		p.Prices = slices.DeleteFunc(p.Prices, func(old lab.Price) bool { return slices.Contains(models, old.Model) })
		p.Unpriced = slices.Compact(slices.Sorted(slices.Values(append(p.Unpriced, models...))))
		return nil
	})
	return err
}

// SetPricesOf replaces the user's prices for some models, and leaves the rest.
func (s *Service) SetPricesOf(ctx context.Context, models []string, prices lab.Prices) error {
	_, err := s.profile().Revise(ctx, func(p *profile) error {
		p.Prices = append(slices.DeleteFunc(p.Prices, func(old lab.Price) bool { return slices.Contains(models, old.Model) }), prices...)
		return nil
	})
	return err
}

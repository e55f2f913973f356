// Package prices finds what models cost. A person's own prices hold for all their chats, and win over the server's and the listed ones.
package prices

import (
	"context"
	"slices"

	"memplay/memory/chat/documents"
	"memplay/memory/cost"
)

// DocumentName is the name of the personal document that holds them.
const DocumentName = "profile"

// Own is what one person has set. Its JSON is part of the stored format.
type Own struct {
	Prices cost.Prices `json:"prices,omitempty"`
	// Unpriced lists the models whose price they have cleared, which hides the server's too.
	Unpriced []string `json:"unpriced,omitempty"`
}

// List is the prices that hold for one person.
type List struct {
	// Server holds until they set their own.
	Server cost.Prices
	Own    documents.Doc[Own]
}

// Read returns the server's prices, and after them the person's own.
func (l List) Read(ctx context.Context) (cost.Prices, error) {
	own, err := l.Own.Read(ctx)
	return slices.Concat(without(l.Server, own.Unpriced), own.Prices), err
}

// Set replaces the person's prices for some models, and leaves the rest.
func (l List) Set(ctx context.Context, models []string, prices cost.Prices) error {
	_, err := l.Own.Revise(ctx, func(own *Own) error {
		own.Prices = append(without(own.Prices, models), prices...)
		return nil
	})
	return err
}

// Clear leaves some models with only their listed price for the person, even where the server has one.
func (l List) Clear(ctx context.Context, models []string) error {
	_, err := l.Own.Revise(ctx, func(own *Own) error {
		own.Prices = without(own.Prices, models)
		own.Unpriced = slices.Compact(slices.Sorted(slices.Values(append(own.Unpriced, models...))))
		return nil
	})
	return err
}

func without(prices cost.Prices, models []string) cost.Prices {
	return slices.DeleteFunc(slices.Clone(prices), func(p cost.Price) bool { return slices.Contains(models, p.Model) })
}

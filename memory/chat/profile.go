package chat

import (
	"context"
	"encoding/json"
	"slices"

	"memplay/memory/lab"
)

// profile is what a person keeps apart from their chats. Its JSON is part of the stored format.
type profile struct {
	Prices lab.Prices `json:"prices,omitempty"`
}

const profileKey = "profile"

func readDocument[T any](ctx context.Context, shelf Shelf, key string) (document T, err error) {
	data, err := shelf.Document(ctx, key)
	if err == nil && data != nil {
		err = json.Unmarshal(data, &document)
	}
	return document, err
}

func reviseDocument[T any](ctx context.Context, shelf Shelf, key string, edit func(*T) error) error {
	return shelf.Revise(ctx, key, func(old []byte) ([]byte, error) {
		var document T
		if old != nil {
			if err := json.Unmarshal(old, &document); err != nil {
				return nil, err
			}
		}
		if err := edit(&document); err != nil {
			return nil, err
		}
		return json.Marshal(document)
	})
}

// Prices returns the server's prices, and after them the user's own.
func (s *Service) Prices(ctx context.Context) (lab.Prices, error) {
	p, err := readDocument[profile](ctx, s.store, profileKey)
	return slices.Concat(s.prices, p.Prices), err
}

// SetPrices replaces the user's prices for the models on offer. Those of other models are kept for when they return.
func (s *Service) SetPrices(ctx context.Context, prices lab.Prices) error {
	return reviseDocument(ctx, s.store, profileKey, func(p *profile) error {
		p.Prices = append(slices.DeleteFunc(p.Prices, func(old lab.Price) bool { return slices.Contains(s.models.Priceable(), old.Model) }), prices...)
		return nil
	})
}

package prices

import (
	"cmp"
	"slices"

	"memplay/internal/modeltable"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/prose"
)

// Listed returns the price that the table of models gives.
func Listed(spec string) (price lab.Price, listed bool) {
	row, listed := modeltable.Of(spec)
	price = priceAt(spec, row.Rates)
	if row.LongAbove > 0 {
		price.Long = new(priceAt(spec, row.LongRates))
	}
	return price, listed
}

func priceAt(spec string, r modeltable.Rates) lab.Price {
	return lab.Price{Model: spec, Input: r.Input, Cached: cmp.Or(r.Cached, r.Input), Written: r.Written, Output: r.Output}
}

// WithListed fills in the prices of some models from the table, where none was given. Beside any model that has a price,
// one on the user's own machine is free. With none, the list stays empty, so that no page talks of money.
func WithListed(given lab.Prices, specs []string) lab.Prices {
	var listed, free lab.Prices
	for _, spec := range specs {
		if price, found := Listed(spec); found {
			listed = append(listed, price)
		} else if model.IsLocal(spec) {
			free = append(free, lab.Price{Model: spec})
		}
	}
	if len(listed)+len(given) == 0 {
		return nil
	}
	return slices.Concat(free, listed, given)
}

// ParseListed returns the spec of the listed chat model that a person names. An empty name stands for none.
func ParseListed(name string) (spec string, err error) {
	row, listed := modeltable.Find(name)
	if name != "" && (!listed || row.Embeds) {
		const message = "%q is not a chat model in %s; name one such as openai:gpt-6-luna, or give the built-in model a price of your own"
		return "", memory.Invalid(message, prose.Excerpt(name, 80), modeltable.Source())
	}
	return row.Spec, nil
}

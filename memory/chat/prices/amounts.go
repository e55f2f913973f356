package prices

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/model/modeltable"
	"memplay/memory/text/prose"
)

// Amounts are a price as people type it. Any may be empty.
type Amounts struct{ Input, Cached, Output, Written string }

// AmountsOf writes a price out.
func AmountsOf(p cost.Price) Amounts {
	text := func(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 64) }
	a := Amounts{Input: text(p.Input), Cached: text(p.Cached), Output: text(p.Output)}
	if p.Written > 0 {
		a.Written = text(p.Written)
	}
	return a
}

// OrListed fills in the empty amounts of a listed model, which the page shows in their place.
// The prices of the cache keep their listed ratio to the input price.
func (a Amounts) OrListed(spec string) Amounts {
	price, listed := cost.Listed(spec)
	if !listed {
		return a
	}
	if input, err := strconv.ParseFloat(a.Input, 64); err == nil && price.Input > 0 {
		inProportion := func(amount float64) float64 { return math.Round(1e6*amount*input/price.Input) / 1e6 }
		price.Cached, price.Written = inProportion(price.Cached), inProportion(price.Written)
	}
	rest := AmountsOf(price)
	return Amounts{
		Input: cmp.Or(a.Input, rest.Input), Cached: cmp.Or(a.Cached, rest.Cached),
		Written: cmp.Or(a.Written, rest.Written), Output: cmp.Or(a.Output, rest.Output),
	}
}

// Parse reads the amounts. Without prices for the cache its tokens cost as much as others, and without one for output that is free.
func (a Amounts) Parse(spec string) (cost.Price, error) {
	var firstErr error
	parse := func(name, text, whenEmpty string) float64 {
		text = cmp.Or(strings.TrimSpace(text), strings.TrimSpace(whenEmpty))
		n, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
		if inRange := n >= 0 && n <= 1e6; err != nil || !inRange {
			const message = "the %s price of %s must be a number from 0 to 1,000,000, such as 2.50, not %q"
			firstErr = cmp.Or(firstErr, memory.Invalid(message, name, spec, prose.Excerpt(text, 40)))
		}
		return n
	}
	price := cost.Price{
		Model: spec, Input: parse("input", a.Input, ""), Cached: parse("cached", a.Cached, a.Input),
		Output: parse("output", a.Output, "0"), Written: parse("cache write", a.Written, "0"),
	}
	return price, firstErr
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

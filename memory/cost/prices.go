package cost

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/model/modeltable"
)

// Price is what a model charges for a million tokens. Its JSON is part of the stored format.
type Price struct {
	Model  string  `json:"model"`
	Input  float64 `json:"input"`
	Cached float64 `json:"cached"`
	Output float64 `json:"output"`
	// Written is for input that is written to the provider's cache. If it is 0, that costs as much as other input.
	Written float64 `json:"written,omitempty"`
	// IsPinned is true if it was saved with a baseline. Only such a price may be for long prompts alone.
	IsPinned bool `json:"pinned,omitempty"`
	IsLong   bool `json:"long,omitempty"`
}

// of is in millionths of a dollar.
func (p Price) of(t Tokens) float64 {
	amount := float64(t[Fresh])*p.Input + float64(t[Read])*p.Cached + float64(t[Written])*cmp.Or(p.Written, p.Input) +
		float64(t[Output])*p.Output
	if t[WrittenLong] != 0 {
		amount += float64(t[WrittenLong]) * p.Input * cmp.Or(ruleOf(p.Model).longWritePrice, rules[modeltable.ClaudeCache].longWritePrice)
	}
	return amount
}

// Listed returns the price that the table of models gives.
func Listed(spec string) (price Price, listed bool) { return listedFor(Tariff{Model: spec}) }

func listedFor(t Tariff) (price Price, listed bool) {
	row, listed := modeltable.Of(t.Model)
	r := row.Rates
	if t.IsLong {
		r = row.LongRates
	}
	return Price{Model: t.Model, Input: r.Input, Cached: cmp.Or(r.Cached, r.Input), Written: r.Written, Output: r.Output}, listed
}

// StandIn is the listed model whose price is used where none is known. Its cache is of the kind that most new models have.
const StandIn = modeltable.StandIn

// Prices are those that a person has given, which win over the listed ones. Of two for one model, the later counts.
type Prices []Price

// Given returns the price that the person has given for a model.
func (ps Prices) Given(spec string) (Price, bool) {
	for _, p := range slices.Backward(ps) {
		if p.Model == spec && !p.IsLong {
			return p, true
		}
	}
	return Price{}, false
}

// known is free for a model on the person's own machine.
func (ps Prices) known(t Tariff) (price Price, isKnown bool) {
	if i := slices.IndexFunc(ps, func(p Price) bool { return p.Model == t.Model && p.IsLong }); i >= 0 && t.IsLong {
		return ps[i], true
	}
	if price, isGiven := ps.Given(t.Model); isGiven {
		return price, true
	}
	price, listed := listedFor(t)
	return price, listed || model.IsLocal(t.Model)
}

// Has reports whether a model has a price of its own.
func (ps Prices) Has(spec string) bool {
	_, isKnown := ps.known(Tariff{Model: spec})
	return isKnown
}

// Unpriced names the models on a bill that have no price of their own.
func (ps Prices) Unpriced(b Bill) []string { return slices.DeleteFunc(b.Models(), ps.Has) }

// DefaultModel is the one as which a reply is priced if neither the recording nor the settings name a model.
func (ps Prices) DefaultModel() string {
	if ps.Has(memory.Builtin) {
		return memory.Builtin
	}
	return StandIn
}

func (ps Prices) priceOf(t Tariff) Price {
	price, isKnown := ps.known(t)
	if !isKnown {
		price, _ = ps.known(Tariff{Model: StandIn})
	}
	return price
}

// Pinned returns the present prices of some models, in a form that no later table can change.
func (ps Prices) Pinned(specs []string) (pinned Prices) {
	for _, spec := range specs {
		usual, long := ps.priceOf(Tariff{Model: spec}), ps.priceOf(Tariff{Model: spec, IsLong: true})
		hasLong := long != usual && long.Input > 0
		usual.Model, usual.IsPinned = spec, true
		pinned = append(pinned, usual)
		if hasLong {
			long.Model, long.IsPinned, long.IsLong = spec, true, true
			pinned = append(pinned, long)
		}
	}
	return pinned
}

// Expected is the dollars that some calls would cost with no cache. It is not known if any of their models has no price.
func (ps Prices) Expected(calls model.Expected) (amount float64, isKnown bool) {
	for _, t := range calls.Tokens {
		price, hasPrice := ps.known(Tariff{Model: t.Spec})
		if !hasPrice {
			return 0, false
		}
		amount += price.of(Tokens{Fresh: t.Input, Output: t.Output}) / 1e6
	}
	return amount, true
}

// Cost is in dollars. A model that has no price takes that of StandIn.
func (ps Prices) Cost(b Bill) float64 {
	var (
		millionths float64
		price      Price
	)
	for i, item := range b {
		if i == 0 || item.Tariff != b[i-1].Tariff {
			price = ps.priceOf(item.Tariff)
		}
		millionths += price.of(item.Tokens)
	}
	return math.Round(millionths*1e4) / 1e10
}

// Money writes an amount with three significant digits, and at least its cents.
func Money(amount float64) string {
	if amount <= 0 || amount >= 1 {
		return "$" + humanize.FormatFloat("#,###.##", amount)
	}
	return "$" + strconv.FormatFloat(amount, 'f', 2-int(math.Floor(math.Log10(amount))), 64)
}

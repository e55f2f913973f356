package lab

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"memplay/memory"
	"memplay/memory/prose"
)

// Price is what a model charges for a million tokens.
type Price struct {
	Model  string  `json:"model"`
	Input  float64 `json:"input"`
	Cached float64 `json:"cached"`
	Output float64 `json:"output"`
	// Written is for input that is written to the provider's cache. If it is 0, that costs as much as other input.
	Written float64 `json:"written,omitempty"`
	// Long is the price of a call whose input is above the size that the table of models gives. Only a listed price has one.
	Long *Price `json:"-"`
}

func (p Price) of(u memory.Usage, long bool) (millionths float64) {
	if long && p.Long != nil {
		p = *p.Long
	}
	plain := max(0, u.InputTokens-u.CachedTokens-u.WrittenTokens)
	return float64(plain)*p.Input + float64(u.CachedTokens)*p.Cached +
		float64(u.WrittenTokens)*cmp.Or(p.Written, p.Input) + float64(u.OutputTokens)*p.Output
}

// ParsePrice reads three amounts. Without a price for cached tokens they cost as much as others, and without one for output it is free.
func ParsePrice(model, input, cached, output string) (Price, error) {
	p := Price{Model: model}
	var inputErr, cachedErr, outputErr error
	p.Input, inputErr = p.parseAmount("input", input)
	p.Cached, cachedErr = p.parseAmount("cached", cmp.Or(strings.TrimSpace(cached), input))
	p.Output, outputErr = p.parseAmount("output", cmp.Or(strings.TrimSpace(output), "0"))
	return p, cmp.Or(inputErr, cachedErr, outputErr)
}

// WithWritten reads the price of writing to the cache, which may be empty.
func (p Price) WithWritten(text string) (_ Price, err error) {
	p.Written, err = p.parseAmount("cache write", cmp.Or(strings.TrimSpace(text), "0"))
	return p, err
}

func (p Price) parseAmount(name, text string) (float64, error) {
	text = strings.TrimSpace(text)
	n, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if inRange := n >= 0 && n <= 1e6; err != nil || !inRange {
		const message = "the %s price of %s must be a number from 0 to 1,000,000, such as 2.50, not %q"
		return 0, memory.Invalid(message, name, p.Model, prose.Excerpt(text, 40))
	}
	return n, nil
}

// Prices is a price list. Of two for one model, the later counts.
type Prices []Price

// Of returns a model's price.
func (ps Prices) Of(model string) (Price, bool) {
	for _, p := range slices.Backward(ps) {
		if p.Model == model {
			return p, true
		}
	}
	return Price{}, false
}

// PricedModels names the models whose prices the settings need.
func PricedModels(all ...memory.Settings) (models []string) {
	for _, settings := range all {
		for _, model := range memory.New(settings).Models() {
			if model = settings.PricedAs(model); !slices.Contains(models, model) {
				models = append(models, model)
			}
		}
	}
	return models
}

// Missing names the models that these settings call and that have no price.
func (ps Prices) Missing(all ...memory.Settings) (models []string) {
	for _, model := range PricedModels(all...) {
		if _, priced := ps.Of(model); !priced {
			models = append(models, model)
		}
	}
	return models
}

// Cost is an estimate, because the cached tokens are. It is unknown if a model on the bill has no price.
func (ps Prices) Cost(b Bill) (cost float64, known bool) {
	for _, u := range b.uses {
		p, priced := ps.Of(u.model)
		if !priced {
			return 0, false
		}
		cost += p.of(u.Usage, u.long)
	}
	return math.Round(cost*1e4) / 1e10, len(ps) > 0
}

// CostCaveat goes with the cost of a replay under the settings.
func CostCaveat(s memory.Settings) string {
	const caveat = "Recorded replies and the built-in model's calls are priced by our count, which leaves out a model's reasoning."
	if priced := s.PricedAs(s.Model); priced != memory.Builtin {
		return "Replies are priced as " + priced + ". " + caveat
	}
	return caveat
}

// CostOfCall prices one attempt by the provider's count, or else by ours.
func (ps Prices) CostOfCall(c memory.Call) (cost float64, known bool) {
	var b Bill
	b.use(c.Model, cmp.Or(c.Usage, memory.Usage{InputTokens: c.InputTokens, OutputTokens: c.OutputTokens}))
	return ps.Cost(b)
}

// CostText is the cost as Money, or "no price".
func (ps Prices) CostText(b Bill) string {
	if cost, known := ps.Cost(b); known {
		return Money(cost)
	}
	return "no price"
}

// Money writes an amount with three significant digits, and at least its cents.
func Money(amount float64) string {
	if amount <= 0 || amount >= 1 {
		return "$" + humanize.FormatFloat("#,###.##", amount)
	}
	return "$" + strconv.FormatFloat(amount, 'f', 2-int(math.Floor(math.Log10(amount))), 64)
}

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
}

// ParsePrice reads three amounts. Without a price for cached tokens they cost as much as others, and without one for output it is free.
func ParsePrice(model, input, cached, output string) (Price, error) {
	p := Price{Model: model}
	input = strings.TrimSpace(input)
	for _, amount := range []struct {
		name, text string
		into       *float64
	}{
		{"input", input, &p.Input},
		{"cached", cmp.Or(strings.TrimSpace(cached), input), &p.Cached},
		{"output", cmp.Or(strings.TrimSpace(output), "0"), &p.Output},
	} {
		n, err := strconv.ParseFloat(strings.TrimPrefix(amount.text, "$"), 64)
		if inRange := n >= 0 && n <= 1e6; err != nil || !inRange {
			const message = "the %s price of %s must be a number from 0 to 1,000,000, such as 2.50, not %q"
			return p, memory.Invalid(message, amount.name, model, prose.Excerpt(amount.text, 40))
		}
		*amount.into = n
	}
	return p, nil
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

// Missing names the models that these settings call and that have no price.
func (ps Prices) Missing(all ...memory.Settings) (models []string) {
	for _, settings := range all {
		for _, model := range memory.New(settings).Models() {
			if _, priced := ps.Of(model); !priced && !slices.Contains(models, model) {
				models = append(models, model)
			}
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
		cost += float64(u.input-u.cached)*p.Input + float64(u.cached)*p.Cached + float64(u.output)*p.Output
	}
	return math.Round(cost*1e4) / 1e10, len(ps) > 0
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

package sheets

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/chat/connect"
	"memplay/memory/chat/prices"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
)

// PriceSheet is what the price list is drawn from.
type PriceSheet struct {
	Specs []string
	// Given are the person's prices and the server's, without the listed ones.
	Given cost.Prices
	// Chat is the id of the one whose pricing can be chosen, or is empty.
	Chat string
	// Collection is the id of the one that the sheet was opened from, or is empty.
	Collection string
	// Logged has the specs of the models that the chat or the collection names.
	Logged []string
	// Settings are that chat's, with any choice that has not been saved yet.
	Settings memory.Settings
}

type priceRow struct {
	spec          string
	given, listed prices.Amounts
}

// shown lets the server tell a row that was edited from one that was not.
func (r priceRow) shown() string {
	return strings.Join([]string{r.given.Input, r.given.Cached, r.given.Output, r.given.Written}, " ")
}

// rows has the model that the built-in one is priced as in that one's place.
func (v PriceSheet) rows() (rows []priceRow) {
	for _, spec := range slices.Concat(v.Logged, v.Specs) {
		spec = v.Settings.PricedAs(spec)
		row := priceRow{spec: spec}
		if price, priced := v.Given.Given(spec); priced {
			row.given = prices.AmountsOf(price)
		} else if price, listed := cost.Listed(spec); listed {
			row.listed = prices.AmountsOf(price)
		}
		if !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

type choiceGroup struct {
	label   string
	choices []policy.Choice
}

// listedChoices has the chat models of the table that have not been withdrawn: a few to start with, and the rest by provider.
func listedChoices(chosen string) []choiceGroup {
	groups := []choiceGroup{{label: "Small models, to start with"}}
	for _, provider := range []string{"openai", "anthropic", "gemini", "vertex", "openrouter", "bedrock"} {
		group := choiceGroup{label: provider}
		for _, m := range modeltable.All() {
			name, isProviders := strings.CutPrefix(m.Spec, provider+":")
			isOffered := !m.Embeds && !m.EndsBy(time.Now()) && !strings.HasPrefix(name, fineTunedPrefix) || m.Spec == chosen
			if !isProviders || !isOffered {
				continue
			}
			price, _ := cost.Listed(m.Spec)
			if slices.Contains(connect.SmallModels, m.Spec) {
				groups[0].choices = append(groups[0].choices, policy.Choice{Value: m.Spec, Label: m.Spec + " · " + priceLabel(price)})
			} else {
				group.choices = append(group.choices, policy.Choice{Value: m.Spec, Label: name + " · " + priceLabel(price)})
			}
		}
		groups = append(groups, group)
	}
	return groups
}

const fineTunedPrefix = "ft:"

func priceLabel(p cost.Price) string {
	dollars := func(amount float64) string { return "$" + strconv.FormatFloat(amount, 'f', -1, 64) }
	if p.Output == 0 {
		return dollars(p.Input)
	}
	return dollars(p.Input) + " in, " + dollars(p.Output) + " out"
}

// cacheRule says how the chat's replies are taken to be cached.
func (v PriceSheet) cacheRule() string {
	s := v.Settings
	spec := s.PricedAs(s.Model)
	switch {
	case s.PriceAs == "" && len(v.Logged) > 0:
		spec = v.Logged[0]
	case spec == memory.Builtin:
		spec = v.Given.DefaultModel()
	}
	return "For " + model.Label(spec) + ": " + cost.RuleOf(spec, s.Pricing).String() + " A recording or your choice may set another life."
}

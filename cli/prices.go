package cli

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/chat/prices"
	"memplay/memory/cost"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
)

// readPrices takes in --price-as and --price.
func (f *flags) readPrices() (err error) {
	if f.settings.PriceAs, err = prices.ParseListed(f.priceAs); err != nil {
		return err
	}
	if f.priceAs != "" && !slices.Contains(policy.Models(policy.New(f.settings)), memory.Builtin) {
		return memory.Invalid("--price-as prices the built-in model, and --model names %s; leave one of them out", f.settings.Model)
	}
	for _, text := range f.priceList {
		spec, list := f.settings.Model, text
		if i := strings.LastIndex(text, "="); i >= 0 {
			spec, list = modeltable.SpecOf(text[:i]), text[i+1:]
			if slices.Contains(f.offered, text[:i]) {
				spec = text[:i]
			}
			f.pricedByName = append(f.pricedByName, spec)
		}
		amounts := strings.Split(list, ",")
		if len(amounts) == 3 {
			amounts = append(amounts, "")
		}
		if len(amounts) != 4 {
			const message = "--price takes three amounts for a million tokens, input, cached and output, such as 2.50,1.25,10, " +
				"and a fourth if a cache write costs more, not %q"
			return memory.Invalid(message, text)
		}
		price, err := prices.Amounts{Input: amounts[0], Cached: amounts[1], Output: amounts[2], Written: amounts[3]}.Parse(f.settings.PricedAs(spec))
		if err != nil {
			return err
		}
		f.prices = append(f.prices, price)
	}
	return nil
}

// priceRecordedModels takes the models that the conversations name, if there are any. It gives them the price of the built-in model,
// which stands for their replies, and refuses a price for a model that nothing here uses.
func (f *flags) priceRecordedModels(logged []string) error {
	priceable := slices.Concat(f.offered, strings.Fields(f.settings.PriceAs))
	ofReplies, isGiven := f.prices.Given(memory.Builtin)
	for _, spec := range logged {
		ofReplies.Model, priceable = spec, append(priceable, spec)
		if isGiven {
			f.prices = append(cost.Prices{ofReplies}, f.prices...) // a price that names the model wins
		}
	}
	for _, spec := range f.pricedByName {
		if _, listed := modeltable.Of(spec); !slices.Contains(priceable, spec) && !listed {
			return memory.Invalid("--price names %q, which is none of the models here: %s", spec, strings.Join(priceable, ", "))
		}
	}
	return nil
}

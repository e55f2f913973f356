package cli

import (
	"slices"
	"strings"

	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// readPrices takes in --price-as and --price.
func (f *flags) readPrices(models *model.Catalog) (err error) {
	if f.settings.PriceAs, err = prices.ParseListed(f.priceAs); err != nil {
		return err
	}
	if f.priceAs != "" && !slices.Contains(memory.New(f.settings).Models(), memory.Builtin) {
		return memory.Invalid("--price-as prices the built-in model, and --model names %s; leave one of them out", f.settings.Model)
	}
	priceable := append(models.Priceable(), strings.Fields(f.settings.PriceAs)...)
	for _, text := range f.priceList {
		spec, list := f.settings.Model, text
		if i := strings.LastIndex(text, "="); i >= 0 {
			spec, list = text[:i], text[i+1:]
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
		if !slices.Contains(priceable, spec) {
			return memory.Invalid("--price names %q, which is none of the models here: %s", spec, strings.Join(priceable, ", "))
		}
		price, err := lab.ParsePrice(f.settings.PricedAs(spec), amounts[0], amounts[1], amounts[2])
		if err == nil {
			price, err = price.WithWritten(amounts[3])
		}
		if err != nil {
			return err
		}
		f.prices = append(f.prices, price)
	}
	return nil
}

// pricesFor returns the prices of the flags, and the listed ones of the other models that the settings call.
func (f *flags) pricesFor(all ...memory.Settings) lab.Prices {
	return prices.WithListed(f.prices, lab.PricedModels(all...))
}

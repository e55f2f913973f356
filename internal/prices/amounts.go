package prices

import (
	"cmp"
	"strconv"

	"memplay/memory/lab"
)

// Amounts are a price as people type it. Any may be empty.
type Amounts struct{ Input, Cached, Output, Written string }

// AmountsOf writes a price out.
func AmountsOf(p lab.Price) Amounts {
	text := func(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 64) }
	a := Amounts{Input: text(p.Input), Cached: text(p.Cached), Output: text(p.Output)}
	if p.Written > 0 {
		a.Written = text(p.Written)
	}
	return a
}

// Parse reads a price. For a listed model, an empty amount is the listed one, which the page shows in its place.
// But the listed prices of the cache go with the listed input price, so beside another they follow that one.
func Parse(spec string, a Amounts) (lab.Price, error) {
	if price, listed := Listed(spec); listed {
		rest := AmountsOf(price)
		if a.Input == "" {
			a.Input, a.Cached, a.Written = rest.Input, cmp.Or(a.Cached, rest.Cached), cmp.Or(a.Written, rest.Written)
		}
		a.Output = cmp.Or(a.Output, rest.Output)
	}
	price, err := lab.ParsePrice(spec, a.Input, a.Cached, a.Output)
	if err != nil {
		return price, err
	}
	return price.WithWritten(a.Written)
}

package views

import (
	"memplay/memory/cost"
	"memplay/memory/model"
)

// priceTag follows a number of calls that are yet to be made, as in "up to 5 calls, for an estimated $0.02".
func priceTag(prices cost.Prices, calls model.Expected) string {
	amount, isKnown := prices.Expected(calls)
	switch {
	case !isKnown:
		return ", at a price that is not known"
	case amount == 0:
		return ""
	}
	return ", for an estimated " + cost.Money(amount)
}

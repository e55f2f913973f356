package views

import (
	"github.com/a-h/templ"

	"memplay/memory/lab"
)

// PriceList is the first release's name for a price list with no chat.
//
// Deprecated: Use PricesOf.
func PriceList(specs []string, prices lab.Prices) templ.Component {
	return PricesOf(PriceSheet{Specs: specs, Given: prices})
}

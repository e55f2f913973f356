package prices

import (
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
)

// Spending is the money that some attempts at calls to real models have cost.
type Spending struct {
	// Prices is empty if none of their models has a price.
	Prices lab.Prices
	Total  float64
	// Unpriced names the models that the total leaves out.
	Unpriced []string
	// ByOurCount is how many calls had tokens and no count from the provider.
	ByOurCount int
}

// SpendingOn prices the calls that reached a real model, by the given prices or else the listed ones.
func SpendingOn(calls []memory.Call, given lab.Prices) (s Spending) {
	var specs []string
	calls = slices.DeleteFunc(slices.Clone(calls), func(c memory.Call) bool { return !c.Spent() })
	for _, call := range calls {
		if !slices.Contains(specs, call.Model) {
			specs = append(specs, call.Model)
		}
	}
	given = slices.DeleteFunc(slices.Clone(given), func(p lab.Price) bool { return !slices.Contains(specs, p.Model) })
	s.Prices = WithListed(given, specs)
	for _, call := range calls {
		cost, known := s.Prices.CostOfCall(call)
		s.Total += cost
		if !known && !slices.Contains(s.Unpriced, call.Model) {
			s.Unpriced = append(s.Unpriced, call.Model)
		}
		if cost > 0 && call.Usage == (memory.Usage{}) {
			s.ByOurCount++
		}
	}
	return s
}

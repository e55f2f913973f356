package views

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/lab"
)

// Plan is what the user has asked of a sweep. It lives in the page's URL, and whatever is empty has its default.
type Plan struct {
	lab.Grid
	Target, Rank string
	// Current is the user's own settings, as they typed them.
	Current string
	// PriceAs is for a collection, which has no settings of its own to hold that.
	PriceAs string
	// Pick is the key of the result on show in place of the best.
	Pick string
}

// ParsePlan reads a query or the page's form.
func ParsePlan(values url.Values) Plan {
	p := Plan{
		Grid:   lab.Grid{Strategies: strings.Join(values["strategies"], ",")},
		Target: values.Get("target"), Rank: values.Get("rank"), Current: values.Get("current"), PriceAs: values.Get("price_as"),
		Pick: values.Get("pick"),
	}
	for _, list := range lab.Lists {
		*list.In(&p.Grid) = values.Get(list.Plural)
	}
	return p
}

func (p Plan) query() string {
	query := url.Values{
		"strategies": {p.Strategies}, "target": {p.Target}, "rank": {p.Rank}, "current": {p.Current}, "price_as": {p.PriceAs}, "pick": {p.Pick},
	}
	for _, list := range lab.Lists {
		query.Set(list.Plural, *list.In(&p.Grid))
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return strings.TrimSuffix("?"+strings.ReplaceAll(query.Encode(), "%2C", ","), "?")
}

// resultKey tells the settings of one sweep apart.
func resultKey(s memory.Settings) string {
	key := fmt.Sprint(s.MenuChoice(), ",", s.Limit, ",", s.K, ",", s.SummaryLimit)
	usual := memory.DefaultSettings().WithChoice(s.MenuChoice())
	for _, list := range lab.OtherLists {
		if value := list.Field().Get(s); value != list.Field().Get(usual) {
			key += "," + list.Setting + "-" + value
		}
	}
	return key
}

// Picks reports whether r is the result that the plan asks to see.
func (p Plan) Picks(r lab.Result) bool { return resultKey(r.Settings) == p.Pick }

// Picked finds the settings of that result in a sweep.
func (p Plan) Picked(sweep lab.Sweep) (s memory.Settings, found bool) {
	i := slices.IndexFunc(sweep.All, func(s memory.Settings) bool { return resultKey(s) == p.Pick })
	if i < 0 {
		return s, false
	}
	return sweep.All[i], true
}

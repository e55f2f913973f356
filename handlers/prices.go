package handlers

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat/prices"
	"memplay/memory/cost"
	"memplay/memory/policy"
	"memplay/views/sheets"
	"memplay/views/ui"
)

// priceSheet has a row for each model on offer, and for those that the chat or the collection of a form or a query names.
func (h *Handlers) priceSheet(ctx context.Context, values url.Values) (v sheets.PriceSheet, err error) {
	v = sheets.PriceSheet{
		Specs: h.chats.Models().Priceable(), Chat: values.Get("chat"), Collection: values.Get("collection"), Settings: policy.Defaults(),
	}
	if v.Given, err = h.priceList().Read(ctx); err != nil {
		return v, err
	}
	traffic := &cost.Traffic{}
	switch {
	case v.Chat != "":
		priced, err := h.chats.Get(ctx, v.Chat)
		if err != nil {
			return v, err
		}
		v.Settings = priced.Settings
		traffic.Add(priced.Recorded())
	case v.Collection != "" && !h.isParticipant():
		stored, err := h.collections.Open(ctx, v.Collection, v.Given)
		if err != nil {
			return v, err
		}
		traffic = stored.Survey.Traffic()
	}
	v.Logged = traffic.Models
	return v, nil
}

// Prices opens the price list. If the query names a chat, it also offers to price that chat's replies as a listed model's.
// If it has such a choice too, the open list is brought in line with it.
func (h *Handlers) Prices(c echo.Context) error {
	query := c.QueryParams()
	v, err := h.priceSheet(c.Request().Context(), query)
	if err != nil {
		return err
	}
	if !query.Has("price_as") {
		return render(c, http.StatusOK, sheets.PricesOf(v))
	}
	if v.Settings.PriceAs, err = prices.ParseListed(query.Get("price_as")); err != nil {
		return err
	}
	return render(c, http.StatusOK, sheets.PricingChosen(v))
}

// SetPrices saves the price list, and how the chat that the form names is priced.
func (h *Handlers) SetPrices(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	sheet, err := h.priceSheet(ctx, values)
	if err != nil {
		return err
	}
	own, cleared, err := editedPrices(values, slices.Concat(sheet.Specs, sheet.Logged))
	priceAs, priceAsErr := prices.ParseListed(values.Get("price_as"))
	if err := cmp.Or(err, priceAsErr); err != nil {
		return err
	}
	var edited []string
	for _, price := range own {
		edited = append(edited, price.Model)
	}
	if err := cmp.Or(h.priceList().Set(ctx, edited, own), h.priceList().Clear(ctx, cleared)); err != nil {
		return err
	}
	if values.Has("chat") {
		_, err := h.chats.Configure(ctx, values.Get("chat"), func(s *memory.Settings) error {
			s.PriceAs = priceAs
			return policy.Change(s, func(name string) (string, bool) {
				return values.Get(name), values.Has(name) && (name == "cache_marks" || name == "cache_life")
			})
		})
		if err != nil {
			return err
		}
	}
	return revised(c, ui.CloseSheet())
}

// editedPrices reads the rows that were changed or emptied, of listed models and of the given others.
// The form has each field once for each model, and may lack the write price.
func editedPrices(values url.Values, unlisted []string) (own cost.Prices, cleared []string, err error) {
	models, input, cached, output := values["model"], values["input"], values["cached"], values["output"]
	if len(input) != len(models) || len(cached) != len(models) || len(output) != len(models) {
		return nil, nil, memory.InputError("each model needs an input, a cached and an output price, even if they are empty")
	}
	written, shown := make([]string, len(models)), values["shown"]
	copy(written, values["written"])
	for i, spec := range models {
		// A row that was left as it was shown keeps whatever another tab has saved since.
		row := strings.TrimSpace(strings.Join([]string{input[i], cached[i], output[i], written[i]}, " "))
		untouched := i < len(shown) && strings.TrimSpace(shown[i]) == row
		_, listed := cost.Listed(spec)
		switch {
		case untouched || !listed && !slices.Contains(unlisted, spec):
		case row == "":
			cleared = append(cleared, spec)
		default:
			price, err := prices.Amounts{Input: input[i], Cached: cached[i], Output: output[i], Written: written[i]}.OrListed(spec).Parse(spec)
			if err != nil {
				return nil, nil, err
			}
			own = append(own, price)
		}
	}
	return own, cleared, nil
}

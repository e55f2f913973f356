package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/views"
)

// Prices opens the price list. If the query names a chat, it also offers to price that chat's built-in model as a listed one.
// If it has such a choice too, the open list is brought in line with it.
func (h labPages) Prices(c echo.Context) (err error) {
	query := c.QueryParams()
	v := views.PriceSheet{Specs: h.chats.Models().Priceable(), Chat: query.Get("chat"), Settings: memory.DefaultSettings()}
	if v.Given, err = h.priceList().Read(c.Request().Context()); err != nil {
		return err
	}
	if v.Chat != "" {
		priced, err := h.chats.Get(c.Request().Context(), v.Chat)
		if err != nil {
			return err
		}
		v.Settings = priced.Settings
	}
	if !query.Has("price_as") {
		return render(c, http.StatusOK, views.PricesOf(v))
	}
	v.Settings.CacheMarks = query.Has("cache_marks")
	if v.Settings.PriceAs, err = prices.ParseListed(query.Get("price_as")); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.PricingChosen(v))
}

// SetPrices saves the price list, and how the chat that the form names is priced.
func (h labPages) SetPrices(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	own, cleared, err := h.editedPrices(values)
	priceAs, priceAsErr := prices.ParseListed(values.Get("price_as"))
	if err := cmp.Or(err, priceAsErr); err != nil {
		return err
	}
	var edited []string
	for _, price := range own {
		edited = append(edited, price.Model)
	}
	ctx := c.Request().Context()
	if err := cmp.Or(h.priceList().Set(ctx, edited, own), h.priceList().Clear(ctx, cleared)); err != nil {
		return err
	}
	if values.Has("chat") {
		_, err := h.chats.Configure(ctx, values.Get("chat"), func(s *memory.Settings) error {
			s.PriceAs, s.CacheMarks = priceAs, values.Has("cache_marks")
			return nil
		})
		if err != nil {
			return err
		}
	}
	return revised(c, views.CloseSheet())
}

// editedPrices reads the rows that were changed or emptied. The form has each field once for each model, and may lack the write price.
func (h labPages) editedPrices(values url.Values) (own lab.Prices, cleared []string, err error) {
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
		_, listed := prices.Listed(spec)
		switch {
		case untouched || !listed && !slices.Contains(h.chats.Models().Priceable(), spec):
		case row == "":
			cleared = append(cleared, spec)
		default:
			price, err := prices.Parse(spec, prices.Amounts{Input: input[i], Cached: cached[i], Output: output[i], Written: written[i]})
			if err != nil {
				return nil, nil, err
			}
			own = append(own, price)
		}
	}
	return own, cleared, nil
}

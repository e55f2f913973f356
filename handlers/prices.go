package handlers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/views"
)

// Prices opens the price list.
func (h labPages) Prices(c echo.Context) error {
	all, err := h.priceList().Read(c.Request().Context())
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.PriceList(h.chats.Models().Priceable(), all))
}

// SetPrices saves the price list. The form has each field once for each model.
func (h labPages) SetPrices(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	models, input, cached, output := values["model"], values["input"], values["cached"], values["output"]
	if len(input) != len(models) || len(cached) != len(models) || len(output) != len(models) {
		return memory.InputError("each model needs an input, a cached and an output price, even if they are empty")
	}
	var (
		edited, cleared []string
		own             lab.Prices
	)
	for i, spec := range models {
		// A row that was left as it was shown keeps whatever another tab has saved since.
		shown := values["shown"]
		untouched := i < len(shown) && shown[i] == strings.Join([]string{input[i], cached[i], output[i]}, " ")
		if untouched || !slices.Contains(h.chats.Models().Priceable(), spec) {
			continue
		}
		if strings.TrimSpace(input[i]+cached[i]+output[i]) == "" {
			cleared = append(cleared, spec)
			continue
		}
		price, err := lab.ParsePrice(spec, input[i], cached[i], output[i])
		if err != nil {
			return err
		}
		edited = append(edited, spec)
		own = append(own, price)
	}
	ctx := c.Request().Context()
	if err := cmp.Or(h.priceList().Set(ctx, edited, own), h.priceList().Clear(ctx, cleared)); err != nil {
		return err
	}
	return revised(c, views.CloseSheet())
}

package handlers

import (
	"slices"

	"github.com/labstack/echo/v4"
)

// These are names of the first release, which programs may still use.

// TakeTheFloor is the former name of SignInPresenter.
//
// Deprecated: Use SignInPresenter.
func (a *App) TakeTheFloor(c echo.Context) error { return a.SignInPresenter(c) }

// withConfiguredPrices takes in the prices that a program gave to the chat service.
func (c Config) withConfiguredPrices() Config {
	c.Prices = slices.Concat(c.Chats.ConfiguredPrices(), c.Prices) //nolint:staticcheck // this is what keeps that field working
	return c
}

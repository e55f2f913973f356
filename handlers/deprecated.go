package handlers

import "github.com/labstack/echo/v4"

// These are names of the first release, which programs may still use.

// TakeTheFloor is the former name of SignInPresenter.
//
// Deprecated: Use SignInPresenter.
func (a *App) TakeTheFloor(c echo.Context) error { return a.SignInPresenter(c) }

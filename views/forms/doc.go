// Package forms draws settings as controls.
package forms

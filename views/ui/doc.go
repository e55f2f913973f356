// Package ui has what every page is drawn with: the frame, the top bar, sheets, marks and addresses.
package ui

package ui

import (
	"fmt"
	"slices"
	"strings"
)

// Point is a place in a chart.
type Point struct{ X, Y float64 }

// SampleTurns picks every so many turns back from the last, and the selected one.
func SampleTurns(turns, stride, selected int) (picked []int) {
	for n := turns; n > 0; n -= stride {
		if selected <= n && selected > max(0, n-stride) {
			picked = append(picked, selected)
		} else {
			picked = append(picked, n)
		}
	}
	slices.Reverse(picked)
	return picked
}

// Polyline writes points for a view box of 1 by 1. A lone point is doubled, so that it shows.
func Polyline(points []Point) string {
	var text strings.Builder
	for _, p := range append(slices.Clip(points), points[len(points)-1]) {
		fmt.Fprintf(&text, "%.4f,%.4f ", p.X, p.Y)
	}
	return text.String()
}

// Package tune draws a sweep and its verdict.
package tune

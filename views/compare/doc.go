// Package compare draws one conversation under several settings, side by side.
package compare

// Package watching draws the Watch page, and the status of a watched chat.
package watching

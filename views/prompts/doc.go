// Package prompts draws a prompt in its parts, and says how it differs from the one before.
package prompts

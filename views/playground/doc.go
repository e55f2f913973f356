// Package playground draws a chat with its prompt and memory.
package playground

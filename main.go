// Memory Playground lets you chat with a language model and watch its memory work.
package main

//go:generate go tool templ fmt -log-level error views
//go:generate go tool templ generate -log-level error
//go:generate go run ./memory/policy/reference docs/reference/settings.md

import (
	"os"

	"memplay/cli"
)

func main() {
	os.Exit(cli.Run(cli.UntilSignal(), os.Args[1:], cli.Env{Getenv: os.Getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

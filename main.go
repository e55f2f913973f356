// Memory Playground lets you chat with a language model and watch its memory work.
package main

//go:generate go tool templ fmt -log-level error views
//go:generate go tool templ generate -log-level error

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"memplay/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills at once
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Env{Getenv: os.Getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// Package cli reads the command line and wires the program together.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/pflag"

	"memplay/memory"
)

// Env is what the program takes from its process.
type Env struct {
	Getenv         func(string) string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

const overview = `Memory Playground: chat with a language model and watch its memory work.

Usage:
  memplay [serve] [flags]         open the playground
  memplay serve --watch URL       also pass an application's calls on to its provider, and show what its memory does
  memplay replay FILE [flags]     run a recorded conversation through a strategy
  memplay tune FILE... [flags]    find the cheapest settings that keep what conversations need
  memplay check FILE... [flags]   fail if some settings lose too much of that, for use in CI
  memplay code [flags]            print settings as code for your application
  memplay import FILE... [flags]  store a conversation as a chat, or several as a collection, to study on the page
  memplay backup FILE [flags]     copy the database, also while a server is running
  memplay help COMMAND|settings   show a command's flags, or those that all of them share
  memplay version
`

// Run runs one command and returns the exit code: 1 for a failure, 2 for bad usage or input.
func Run(ctx context.Context, args []string, env Env) int {
	env.Stderr = &lockedWriter{to: env.Stderr}
	err := dispatch(ctx, args, env)
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	if errors.Is(err, syscall.EPIPE) { // the reader has had enough, as head has
		return 1
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("stopped")
	}
	fmt.Fprintln(env.Stderr, "memplay:", err)
	if _, ok := errors.AsType[memory.InputError](err); ok {
		return 2
	}
	return 1
}

func dispatch(ctx context.Context, args []string, env Env) error {
	command := "serve"
	if len(args) > 0 && (!strings.HasPrefix(args[0], "-") || args[0] == "--version") {
		command, args = args[0], args[1:]
	}
	switch command {
	case "serve":
		return serve(ctx, args, env)
	case "replay":
		return replay(ctx, args, env)
	case "tune":
		return tune(ctx, args, env)
	case "check":
		return check(ctx, args, env)
	case "import":
		return importFile(ctx, args, env)
	case "code":
		return code(args, env)
	case "backup":
		return backup(ctx, args, env)
	case "version", "--version":
		fmt.Fprintln(env.Stdout, "memplay", version())
		return nil
	case "help":
		if slices.Equal(args, []string{"settings"}) {
			printSettingsHelp(env)
			return nil
		}
		return dispatch(ctx, append(args, "--help"), env)
	}
	return memory.Invalid("there is no command %q\n\n%s", command, overview)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// lockedWriter lets the processes of a memory command write beside our own lines.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(text)
}

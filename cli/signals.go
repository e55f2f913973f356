package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// UntilSignal returns a context that ends on Ctrl+C, on SIGTERM, or when the terminal closes. Call it once in a process.
func UntilSignal() context.Context {
	// A closed pipe then fails the write, where it would kill memplay and leave a memory command running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore) // so that a second Ctrl+C kills at once
	if underNohup := signal.Ignored(syscall.SIGHUP); !underNohup {
		// SIGHUP stays caught after the first one, because a closing terminal and its shell may each send it.
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	return ctx
}

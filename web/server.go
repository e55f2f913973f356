package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"memplay/memory"
	"memplay/memory/model/loopback"
)

// Listen binds an address. Outside a workshop there is no login, so it must be on loopback.
func Listen(ctx context.Context, addr string, workshop bool) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return nil, memory.Invalid("--addr must be HOST:PORT, such as 127.0.0.1:8080, not %q", addr)
	}
	if !loopback.Is(host) && !workshop {
		const refusal = "--addr %s would open your chats and keys to the network; add --workshop, which gives each person their own, " +
			"or use a loopback address such as 127.0.0.1:%s"
		return nil, memory.Invalid(refusal, addr, port)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return listener, nil
}

const drainTime = 5 * time.Second

// Serve answers requests until ctx ends. That stops running turns, which save what they have, and waits for them.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	// There is no write timeout, which would cut a streamed reply.
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	defer func() { <-failed }() // if the server had not begun yet, only that goroutine closes the listener
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := server.Shutdown(draining); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

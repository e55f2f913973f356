package web_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"testing"

	"memplay/web"
)

func TestServeHasClosedItsListenerWhenItReturns(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for range 20 {
		listener, err := web.Listen(t.Context(), "127.0.0.1:0", false)
		must(t, err)
		must(t, web.Serve(stopped, listener, http.NotFoundHandler()))
		if err := listener.Close(); !errors.Is(err, net.ErrClosed) {
			t.Fatalf("closing it again gave %v", err)
		}
	}
}

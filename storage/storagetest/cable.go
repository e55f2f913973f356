package storagetest

import (
	"bytes"
	"io"
	"net"
	"sync"
	"testing"
)

// Cable is a TCP proxy in front of a server, with which a test can break the connections to it.
type Cable struct {
	Addr string

	mu        sync.Mutex
	cut       bool
	open      []net.Conn
	dropAfter []byte
}

// NewCable listens on loopback until the test ends.
func NewCable(t testing.TB, server string) *Cable {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	c := &Cable{Addr: listener.Addr().String()}
	t.Cleanup(func() { listener.Close(); c.Cut(true) })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", server); err == nil {
				c.forward(client, upstream)
			}
		}
	}()
	return c
}

func (c *Cable) forward(client, upstream net.Conn) {
	c.mu.Lock()
	c.open = append(c.open, client, upstream)
	cut := c.cut
	c.mu.Unlock()
	c.Cut(cut)
	for _, way := range [][2]net.Conn{{client, upstream}, {upstream, client}} {
		go func() {
			_, _ = io.Copy(dropWriter{to: way[0], from: way[1], proxy: c}, way[1]) // either end may close
			way[0].Close()
		}()
	}
}

// Cut closes every connection and each new one. With false, it forwards new connections again.
func (c *Cable) Cut(cut bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut = cut
	if cut {
		for _, conn := range c.open {
			conn.Close()
		}
		c.open = nil
	}
}

// DropAfter delivers the next message that holds text, and drops its connection before any answer.
func (c *Cable) DropAfter(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropAfter = []byte(text)
}

type dropWriter struct {
	to, from net.Conn
	proxy    *Cable
}

func (w dropWriter) Write(message []byte) (int, error) {
	w.proxy.mu.Lock()
	if w.proxy.dropAfter != nil && bytes.Contains(message, w.proxy.dropAfter) {
		w.proxy.dropAfter = nil
		w.from.Close()
	}
	w.proxy.mu.Unlock()
	return w.to.Write(message)
}

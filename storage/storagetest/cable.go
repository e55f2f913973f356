package storagetest

import (
	"bytes"
	"io"
	"net"
	"sync"
	"testing"
)

// Cable carries connections to a server until it is cut.
type Cable struct {
	Addr string

	mu   sync.Mutex
	cut  bool
	open []net.Conn
	last []byte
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
			if far, err := new(net.Dialer).DialContext(t.Context(), "tcp", server); err == nil {
				c.carry(client, far)
			}
		}
	}()
	return c
}

func (c *Cable) carry(near, far net.Conn) {
	c.mu.Lock()
	c.open = append(c.open, near, far)
	cut := c.cut
	c.mu.Unlock()
	c.Cut(cut)
	for _, way := range [][2]net.Conn{{near, far}, {far, near}} {
		go func() {
			_, _ = io.Copy(watched{to: way[0], from: way[1], cable: c}, way[1]) // either end may close
			way[0].Close()
		}()
	}
}

// Cut drops every connection and each new one, or with false carries new ones again.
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
	c.last = []byte(text)
}

type watched struct {
	to, from net.Conn
	cable    *Cable
}

func (w watched) Write(message []byte) (int, error) {
	w.cable.mu.Lock()
	if w.cable.last != nil && bytes.Contains(message, w.cable.last) {
		w.cable.last = nil
		w.from.Close()
	}
	w.cable.mu.Unlock()
	return w.to.Write(message)
}

// Package loopback recognises the names and addresses by which a machine reaches only itself.
package loopback

import (
	"net/netip"
	"strings"
)

// Is takes a host without its port.
func Is(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && ip.IsLoopback())
}

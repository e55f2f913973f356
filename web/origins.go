package web

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
)

// Origins returns where a browser on this machine reaches a listener, and where others do, the likeliest first.
func Origins(listener net.Listener, publicURL *url.URL) (local string, shared []string) {
	bound, _ := netip.ParseAddrPort(listener.Addr().String()) // a TCP listener's always parses
	origin := func(ip netip.Addr) string { return "http://" + netip.AddrPortFrom(ip, bound.Port()).String() }
	local = origin(bound.Addr())
	if bound.Addr().IsUnspecified() {
		local = origin(netip.AddrFrom4([4]byte{127, 0, 0, 1}))
		for _, ip := range networkAddresses() {
			shared = append(shared, origin(ip))
		}
	}
	switch {
	case publicURL != nil:
		return local, []string{publicURL.Scheme + "://" + publicURL.Host}
	case shared == nil:
		return local, []string{local}
	}
	return local, shared
}

// Containers and virtual machines usually take their addresses from here, and a room's network seldom does.
var virtualRange = netip.MustParsePrefix("172.16.0.0/12")

// networkAddresses lists the machine's IPv4 addresses, those that look like a room's network first.
func networkAddresses() (ips []netip.Addr) {
	all, _ := net.InterfaceAddrs() // without them there is only loopback to offer
	for _, addr := range all {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
			ips = append(ips, prefix.Addr())
		}
	}
	unlikely := func(ip netip.Addr) int {
		if ip.IsPrivate() && !virtualRange.Contains(ip) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(ips, func(a, b netip.Addr) int { return unlikely(a) - unlikely(b) })
	return ips
}

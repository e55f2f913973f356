package handlers

import (
	"net/http"
	"net/url"
	"slices"

	"memplay/memory/model/loopback"
)

var (
	// proxyHeaders are those that proxies and tunnels add.
	proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}
	// pageHeaders hold the address in the browser's bar, which gives away a proxy that adds no header and rewrites Host.
	pageHeaders = []string{"Origin", "HX-Current-URL"}
)

// isFromThisMachine reports whether a request came straight from a program on the server's own machine.
func isFromThisMachine(r *http.Request) bool {
	isSent := func(header string) bool { return r.Header.Get(header) != "" }
	namesAnotherHost := func(header string) bool {
		page, err := url.Parse(r.Header.Get(header))
		return isSent(header) && (err != nil || !loopback.Is(page.Hostname()))
	}
	return loopback.Is(hostOf(r.RemoteAddr)) && loopback.Is(hostOf(r.Host)) &&
		!slices.ContainsFunc(proxyHeaders, isSent) && !slices.ContainsFunc(pageHeaders, namesAnotherHost)
}

func hostOf(hostAndPort string) string { return (&url.URL{Host: hostAndPort}).Hostname() }

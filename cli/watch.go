package cli

import (
	"fmt"
	"io"
	"net"
	"net/url"

	"memplay/memory"
	"memplay/memory/model/loopback"
	"memplay/memory/watch"
)

// upstream returns the address that --watch names, or nil if there is none.
func (o *serveOptions) upstream() (*url.URL, error) {
	const reason = ", because anyone who reached it could read the application's conversations"
	host, port, addrErr := net.SplitHostPort(o.addr) // a fault in it is reported when the server listens
	switch {
	case o.watch == "":
		return nil, nil
	case o.workshop:
		return nil, memory.InputError("--watch cannot be used with --workshop" + reason)
	case o.publicURL != "":
		return nil, memory.InputError("--watch cannot be used with --public-url" + reason)
	case addrErr == nil && !loopback.Is(host):
		return nil, memory.InputError("--watch needs a loopback --addr, such as 127.0.0.1:" + port + reason)
	}
	u, err := watch.ParseUpstream(o.watch)
	if err == nil && loopback.Is(u.Hostname()) && u.Port() == port {
		return nil, memory.InputError("--watch names memplay's own address; give the provider's, such as https://api.openai.com")
	}
	return u, err
}

func announceWatching(out io.Writer, w *watch.Watcher, origin string) {
	forOpenAI, forAnthropic := watch.BaseURLs(origin, w.Upstream())
	fmt.Fprintf(out, "Watching: calls to %s%s go to %s, and their conversations are stored. In your application, set one of:\n",
		origin, watch.Prefix, w.Upstream())
	fmt.Fprintf(out, "  OPENAI_BASE_URL=%s\n", forOpenAI)
	if forAnthropic != "" {
		fmt.Fprintf(out, "  ANTHROPIC_BASE_URL=%s\n", forAnthropic)
	}
}

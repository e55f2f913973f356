// Package watch forwards an application's calls to its model provider, and records them as chats.
// Forwarding never waits for recording: it keeps a copy of each call, and one goroutine reads and stores the copies in order.
package watch

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
)

// Prefix starts the paths that are forwarded.
const Prefix = "/watch"

// SessionHeader is where an application may name its conversation. It is not forwarded.
const SessionHeader = "X-Memplay-Session"

// Watcher is an http.Handler for the paths under Prefix.
type Watcher struct {
	upstream *url.URL
	proxy    *httputil.ReverseProxy
	queue    *queue
	activity activityLog
	stopped  chan struct{}
}

// ParseUpstream reads the address of the provider. Its errors do not repeat the address, which may hold a key.
func ParseUpstream(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "":
		return nil, memory.InputError("--watch must be the provider's address with its scheme, such as https://api.openai.com")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, memory.InputError("--watch takes no password, query or fragment; the application sends its own key")
	}
	u.Path, u.RawPath = strings.TrimRight(u.Path, "/"), strings.TrimRight(u.RawPath, "/")
	return u, nil
}

// versioned matches an address that has the version of the API in it already, as …/v1 and …/v1beta/openai do.
var versioned = regexp.MustCompile(`//[^/]+(?:/[^/]+)*/v\d\w*(?:/|$)`)

// BaseURLs returns what to give each maker's client, so that its calls reach the upstream through a server at origin.
// Anthropic's adds /v1 by itself, so it has none that suits an upstream with a version.
func BaseURLs(origin, upstream string) (forOpenAI, forAnthropic string) {
	if versioned.MatchString(upstream) {
		return origin + Prefix, ""
	}
	return origin + Prefix + "/v1", origin + Prefix
}

// Start returns a watcher that is recording. Close stops it.
func Start(upstream *url.URL, chats *chat.Service) *Watcher {
	w := &Watcher{upstream: upstream, queue: newQueue(), stopped: make(chan struct{})}
	w.proxy = w.newProxy()
	go func() {
		defer close(w.stopped)
		newRecorder(chats, &w.activity).run(context.Background(), w.queue)
	}()
	return w
}

// Upstream is the address that calls are forwarded to. It has no slash at its end.
func (w *Watcher) Upstream() string { return w.upstream.String() }

// Activity says what the watcher has seen since it started.
func (w *Watcher) Activity() Activity { return w.activity.snapshot() }

// CatchUp waits until every call that has been answered is recorded, or ctx ends.
func (w *Watcher) CatchUp(ctx context.Context) { w.queue.wait(ctx) }

// Close records the calls that have been answered, and then stops.
func (w *Watcher) Close() {
	w.queue.close()
	<-w.stopped
	w.proxy.Transport.(*http.Transport).CloseIdleConnections()
}

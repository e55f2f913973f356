// Package watch records an application's calls to its model provider as chats.
// Forwarding never waits for recording: it keeps a copy of each call, and one goroutine reads and stores the copies in order.
package watch

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/watch/wire"
)

// Prefix starts the paths that are forwarded.
const Prefix = "/watch"

// SessionHeader is where an application may name its conversation. It is not forwarded.
const SessionHeader = "X-Memplay-Session"

// Watcher records the calls that a proxy forwards.
type Watcher struct {
	upstream *url.URL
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
	go func() {
		defer close(w.stopped)
		newRecorder(chats, &w.activity).run(context.Background(), w.queue)
	}()
	return w
}

// Upstream is the address that calls are forwarded to. It has no slash at its end.
func (w *Watcher) Upstream() string { return w.upstream.String() }

// UpstreamURL is that address parsed. It must not be written to.
func (w *Watcher) UpstreamURL() *url.URL { return w.upstream }

// Begin takes a call that is about to be forwarded, and returns its copy. If calls of its kind are not recorded, it only notes it.
func (w *Watcher) Begin(r *http.Request) *Copy {
	api := wire.APIOf(r.Method, r.URL.Path)
	if api == 0 || r.Header.Get("Upgrade") != "" {
		w.activity.passed(r, WithoutSecrets(strings.TrimPrefix(r.URL.Path, Prefix), r))
		return nil
	}
	w.activity.began()
	return newCopy(api, r, w.take)
}

// take queues the copy of a call that has ended.
func (w *Watcher) take(call *Copy) {
	hadRoom := w.queue.add(call)
	if !hadRoom {
		w.activity.missed("calls came faster than they could be stored")
		w.activity.ended()
	}
}

// Activity says what the watcher has seen since it started.
func (w *Watcher) Activity() Activity { return w.activity.snapshot() }

// CatchUp waits until every call that has been answered is recorded, or ctx ends.
func (w *Watcher) CatchUp(ctx context.Context) { w.queue.wait(ctx) }

// Close records the calls that have been answered, and then stops.
func (w *Watcher) Close() {
	w.queue.close()
	<-w.stopped
}

// Package proxy forwards an application's calls to its model provider unchanged, and lets a watcher copy them on the way.
package proxy

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/watch"
)

// Proxy is an http.Handler for the paths under watch.Prefix.
type Proxy struct {
	watcher *watch.Watcher
	reverse *httputil.ReverseProxy
}

// New returns one that forwards to the watcher's upstream.
func New(watcher *watch.Watcher) *Proxy {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // otherwise it would ask for gzip in the application's name, and unpack the answer
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 256, 256
	p := &Proxy{watcher: watcher}
	p.reverse = &httputil.ReverseProxy{
		Rewrite: p.rewrite, Transport: transport, FlushInterval: -1, ModifyResponse: copyAnswer, ErrorHandler: p.answerUnreachable,
		ErrorLog: log.New(io.Discard, "", 0), // a broken answer is reported on the page
	}
	return p
}

// ServeHTTP forwards a call.
func (p *Proxy) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	if slices.Contains(strings.FieldsFunc(r.URL.Path, func(c rune) bool { return c == '/' || c == '\\' }), "..") {
		Refuse(out, http.StatusBadRequest, "a path with .. in it is not forwarded")
		return
	}
	// Without this, the server closes the request's body when the answer starts, and the transport may then break the answer off.
	// With it, the server needs the body to be closed before the handler returns.
	_ = http.NewResponseController(out).EnableFullDuplex() // HTTP/2 has no need of it
	defer r.Body.Close()
	out.Header()["Content-Type"] = nil // so that none is guessed for an answer that has none

	if call := p.watcher.Begin(r); call != nil {
		defer call.Finish()
		r = r.WithContext(context.WithValue(r.Context(), copyKey{}, call))
		r.Body = call.CopyRequest(r.Body)
	}
	p.reverse.ServeHTTP(out, r)
}

// copyKey finds a call's copy in its context.
type copyKey struct{}

func (p *Proxy) rewrite(r *httputil.ProxyRequest) {
	r.Out.URL.Path, r.Out.URL.RawPath = strings.TrimPrefix(r.In.URL.Path, watch.Prefix), strings.TrimPrefix(r.In.URL.RawPath, watch.Prefix)
	r.SetURL(p.watcher.UpstreamURL())
	// The proxy has tidied the query and removed these headers, which are the application's own.
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, sent := r.In.Header[name]; sent {
			r.Out.Header[name] = values
		}
	}
	r.Out.Header.Del(watch.SessionHeader)
}

func copyAnswer(answer *http.Response) error {
	call, isCopied := answer.Request.Context().Value(copyKey{}).(*watch.Copy)
	if isCopied {
		answer.Body = call.CopyAnswer(answer)
	}
	return nil
}

func (p *Proxy) answerUnreachable(out http.ResponseWriter, r *http.Request, err error) {
	failure := "memplay got no answer from " + p.watcher.UpstreamURL().Host + ": " + watch.WithoutSecrets(err.Error(), r)
	if errors.Is(err, context.Canceled) {
		failure = "the application hung up before the answer began"
	}
	if call, isCopied := r.Context().Value(copyKey{}).(*watch.Copy); isCopied {
		call.Fail(failure)
	}
	Refuse(out, http.StatusBadGateway, failure)
}

// Refuse answers with an error of our own, in the shape that the providers' clients show.
func Refuse(out http.ResponseWriter, status int, message string) {
	var body struct {
		Error struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"error"`
	}
	body.Error.Type, body.Error.Message = "memplay_error", message
	out.Header().Set("Content-Type", "application/json")
	out.WriteHeader(status)
	_ = json.NewEncoder(out).Encode(body) // the application may have gone
}

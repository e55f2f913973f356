package watch

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"

	"memplay/memory/watch/wire"
)

func (w *Watcher) newProxy() *httputil.ReverseProxy {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // otherwise it would ask for gzip in the application's name, and unpack the answer
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 256, 256
	return &httputil.ReverseProxy{
		Rewrite: w.rewrite, Transport: transport, FlushInterval: -1, ModifyResponse: copyAnswer, ErrorHandler: w.answerUnreachable,
		ErrorLog: log.New(io.Discard, "", 0), // a broken answer is reported on the page
	}
}

// ServeHTTP forwards a call whose path is under Prefix.
func (w *Watcher) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	if slices.Contains(strings.FieldsFunc(r.URL.Path, func(c rune) bool { return c == '/' || c == '\\' }), "..") {
		Refuse(out, http.StatusBadRequest, "a path with .. in it is not forwarded")
		return
	}
	// Without this, the server closes the request's body when the answer starts, and the transport may then break the answer off.
	// With it, the server needs the body to be closed before the handler returns.
	_ = http.NewResponseController(out).EnableFullDuplex() // HTTP/2 has no need of it
	defer r.Body.Close()
	out.Header()["Content-Type"] = nil // so that none is guessed for an answer that has none

	api := wire.APIOf(r.Method, r.URL.Path)
	if api == 0 || r.Header.Get("Upgrade") != "" {
		w.activity.passed(r, secretsOf(r).hideIn(strings.TrimPrefix(r.URL.Path, Prefix)))
		w.proxy.ServeHTTP(out, r)
		return
	}
	w.activity.began()
	call := newCopy(api, r, w.take)
	defer call.finish()
	r = r.WithContext(context.WithValue(r.Context(), copyKey{}, call))
	r.Body = call.request.reading(r.Body, func() {})
	w.proxy.ServeHTTP(out, r)
}

// take queues the copy of a call that has ended.
func (w *Watcher) take(call *callCopy) {
	hadRoom := w.queue.add(call)
	if !hadRoom {
		w.activity.missed("calls came faster than they could be stored")
		w.activity.ended()
	}
}

// copyKey finds a call's copy in its context.
type copyKey struct{}

func (w *Watcher) rewrite(r *httputil.ProxyRequest) {
	r.Out.URL.Path, r.Out.URL.RawPath = strings.TrimPrefix(r.In.URL.Path, Prefix), strings.TrimPrefix(r.In.URL.RawPath, Prefix)
	r.SetURL(w.upstream)
	// The proxy has tidied the query and removed these headers, which are the application's own.
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, sent := r.In.Header[name]; sent {
			r.Out.Header[name] = values
		}
	}
	r.Out.Header.Del(SessionHeader)
}

func copyAnswer(answer *http.Response) error {
	call, isCopied := answer.Request.Context().Value(copyKey{}).(*callCopy)
	if isCopied {
		call.status, call.answerEncoding = answer.StatusCode, answer.Header.Get("Content-Encoding")
		// The copy is queued before the application has the last bytes, so that its next call cannot overtake this one.
		answer.Body = call.answer.reading(answer.Body, call.finish)
	}
	return nil
}

func (w *Watcher) answerUnreachable(out http.ResponseWriter, r *http.Request, err error) {
	failure := "memplay got no answer from " + w.upstream.Host + ": " + secretsOf(r).hideIn(err.Error())
	if errors.Is(err, context.Canceled) {
		failure = "the application hung up before the answer began"
	}
	if call, isCopied := r.Context().Value(copyKey{}).(*callCopy); isCopied {
		call.unanswered = failure
		call.finish()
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

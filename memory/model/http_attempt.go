package model

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxErrorBody = 64 << 10
	maxStream    = 64 << 20
)

// httpAttempt is the HTTP client that a provider's library uses for one request. It records what the libraries discard:
// the headers of a refusal, and the text of errors inside a stream.
type httpAttempt struct {
	client interface {
		Do(*http.Request) (*http.Response, error)
	}
	amendBody    func([]byte) []byte // may be nil
	resetTimeout func()              // restarts the clock on the provider's silence

	sent, accepted bool
	// written is set once the whole request is on the network. net/http does that from a goroutine of its own.
	written atomic.Bool
	fault   error // as the library gave it
	took    time.Duration
	// longestAnswer is the most text, in bytes, that the stream has had so far.
	longestAnswer  int
	requestChanged bool // the next attempt sends a different request, so it is made at once, whatever the failure
	received       bytes.Buffer
	secrets        secrets
}

func (attempt *httpAttempt) Do(req *http.Request) (*http.Response, error) {
	// The AWS SDK closes its body once the answer starts. If net/http is still looking for the body's end
	// by then, it takes that for an error and drops the connection. So we send a copy.
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	if attempt.amendBody != nil {
		body = attempt.amendBody(body)
	}
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, _ = req.GetBody()
	req.ContentLength = int64(len(body))
	attempt.sent = true
	attempt.secrets.add(req.URL.Host, req.URL.Hostname(), strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "))

	trace := &httptrace.ClientTrace{WroteRequest: func(info httptrace.WroteRequestInfo) { attempt.written.Store(info.Err == nil) }}
	resp, err := attempt.client.Do(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		defer resp.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status alone will do
		return nil, &refusal{status: resp.StatusCode, retryAfter: resp.Header.Get("Retry-After"), body: body}
	}
	attempt.accepted = true
	resp.Body = struct {
		io.Reader
		io.Closer
	}{Reader: io.TeeReader(io.LimitReader(resp.Body, maxStream), &attempt.received), Closer: resp.Body}
	return resp, nil
}

// delivered reports whether the provider got the request and did not refuse it, so that it would charge for the input.
func (attempt *httpAttempt) delivered() bool {
	_, refused := errors.AsType[*refusal](attempt.fault)
	return attempt.accepted || attempt.written.Load() && !refused
}

// noteAnswer restarts the clock if the answer has grown. Empty events and reasoning do not, or they could go on for ever.
func (attempt *httpAttempt) noteAnswer(text string) {
	if size := len(strings.TrimSpace(text)); size > attempt.longestAnswer {
		attempt.longestAnswer = size
		attempt.resetTimeout()
	}
}

// retryAdvice wraps the attempt's error for backoff.Retry.
func (attempt *httpAttempt) retryAdvice() error {
	err := attempt.fault
	if attempt.requestChanged {
		return backoff.RetryAfter(0)
	}
	if _, setup := errors.AsType[setupError](err); setup || attempt.accepted || errors.Is(err, errSilent) {
		return backoff.Permanent(err)
	}
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		return err
	}
	if !refused.transient() {
		return backoff.Permanent(err)
	}
	if wait, asked := refused.wait(); asked {
		return &backoff.RetryAfterError{Duration: wait}
	}
	return err
}

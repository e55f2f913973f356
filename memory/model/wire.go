package model

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxErrorBody = 64 << 10
	maxStream    = 64 << 20
)

// wire sits under go-openai for one attempt. It sends our own request body, and keeps
// what the library loses: the headers of a refusal, and the text of errors inside a stream.
type wire struct {
	body     []byte
	accepted bool
	received bytes.Buffer
}

// refusal is an answer with a status other than success.
type refusal struct {
	status     int
	retryAfter string
	body       []byte
}

func (r *refusal) Error() string { return http.StatusText(r.status) }

func (w *wire) Do(req *http.Request) (*http.Response, error) {
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(w.body)), nil }
	req.Body, _ = req.GetBody()
	req.ContentLength = int64(len(w.body))

	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		defer resp.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status alone will do
		return nil, &refusal{status: resp.StatusCode, retryAfter: resp.Header.Get("Retry-After"), body: body}
	}
	w.accepted = true
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(io.LimitReader(resp.Body, maxStream), &w.received), resp.Body}
	return resp, nil
}

// retryAdvice wraps the attempt's error for backoff.Retry.
func (w *wire) retryAdvice(err error) error {
	if w.accepted || errors.Is(err, errSilent) {
		return backoff.Permanent(err)
	}
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		return err
	}
	if !refused.transient() {
		return backoff.Permanent(err)
	}
	if seconds, err := strconv.Atoi(refused.retryAfter); err == nil {
		return backoff.RetryAfter(seconds)
	}
	if at, err := http.ParseTime(refused.retryAfter); err == nil {
		return &backoff.RetryAfterError{Duration: max(0, time.Until(at))}
	}
	return err
}

func (r *refusal) transient() bool {
	// Servers report both of these under a status that would otherwise be worth a retry.
	if bytes.Contains(r.body, []byte("insufficient_quota")) || bytes.Contains(r.body, []byte("exceed_context_size")) {
		return false
	}
	return r.status == http.StatusRequestTimeout || r.status == http.StatusConflict ||
		r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
}

package model

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// plainRequest is a request to a part of a provider's API that go-openai lacks. With a body it is a POST.
type plainRequest struct {
	url    *url.URL
	header http.Header
	body   []byte
}

// besideV1 is the address of one of a local server's own routes, which stand outside its OpenAI-style API.
func (m *openAIModel) besideV1(path string) *url.URL {
	address := *m.base
	address.Path = strings.TrimSuffix(address.Path, "/v1") + path
	return &address
}

func (m *openAIModel) open(ctx context.Context, attempt *httpAttempt, r plainRequest) (io.ReadCloser, error) {
	key, err := m.key(ctx)
	if err != nil {
		return nil, err
	}
	attempt.secrets.addAddress(m.base)
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, r.url.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, r.header)
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := attempt.Do(request)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// fetch makes one attempt at a request whose answer is a JSON value. Its error is fit to show.
func fetch[T any](ctx context.Context, server *openAIModel, r plainRequest) (answer T, _ *httpAttempt, _ error) {
	attempt, err := server.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		body, err := server.open(ctx, attempt, r)
		if err != nil {
			return err
		}
		defer body.Close()
		if json.NewDecoder(body).Decode(&answer) != nil {
			return errUnreadable
		}
		return nil
	})
	if _, refused := errors.AsType[*net.OpError](attempt.fault); refused && !attempt.delivered() {
		err = unreachableError{error: err}
	}
	return answer, attempt, err
}

// unreachableError marks the error of a request for which no connection could be made.
type unreachableError struct{ error }

func (e unreachableError) Unwrap() error { return e.error }

// readJSONLines gives each line of one of Ollama's streams to handle, until that says it was the last.
func readJSONLines[T any](body io.Reader, handle func(T) (isLast bool)) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxStream)
	for lines.Scan() {
		if message := errorMessage(lines.Bytes()); message != "" {
			return streamError(message)
		}
		var line T
		if json.Unmarshal(lines.Bytes(), &line) != nil {
			return errUnreadable
		}
		if isLast := handle(line); isLast {
			return nil
		}
	}
	return errCut
}

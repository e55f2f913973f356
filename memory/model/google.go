package model

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
)

// These stand in for the library's errors, which quote file names and the token endpoint's answer.
const (
	errNoGoogleLogin = setupError(
		"found no usable Google credentials; run `gcloud auth application-default login`, or check GOOGLE_APPLICATION_CREDENTIALS",
	)
	errGoogleLoginRefused = setupError(
		"had its Google credentials refused; run `gcloud auth application-default login`, or check GOOGLE_APPLICATION_CREDENTIALS",
	)
)

var errNoGoogleToken = errors.New("no access token was issued")

// googleLogin gives access tokens from the application default credentials, which it finds on first use.
type googleLogin struct {
	timeout time.Duration

	mu     sync.Mutex
	source oauth2.TokenSource // keeps a token until just before it expires
}

// token returns when ctx ends, although the library's refresh cannot be cancelled.
func (g *googleLogin) token(ctx context.Context) (string, error) {
	var (
		token string
		err   error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		token, err = g.fetch()
	}()
	select {
	case <-done:
		return token, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (g *googleLogin) fetch() (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.source == nil {
		// The source keeps this context for every refresh, so it cannot be that of a call.
		ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: g.timeout})
		source, err := google.DefaultTokenSource(ctx, "https://www.googleapis.com/auth/cloud-platform")
		if err != nil {
			return "", errNoGoogleLogin
		}
		g.source = source
	}
	token, err := g.source.Token()
	if err == nil {
		return token.AccessToken, nil
	}
	g.source = nil // so that logging in again needs no restart
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok && !transientStatus(answer.Response.StatusCode) {
		return "", errGoogleLoginRefused
	}
	return "", errNoGoogleToken
}

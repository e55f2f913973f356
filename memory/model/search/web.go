package search

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"memplay/memory"
)

// Names lists what --search takes.
const Names = "corpus, wikipedia, serpapi"

// New returns the named searcher. Keys and addresses come from getenv alone, and nothing is contacted yet.
func New(name string, getenv func(string) string) (memory.Searcher, error) {
	switch name {
	case "corpus":
		return Corpus{}, nil
	case "wikipedia":
		// Wikimedia allows far more requests to a client that says how to reach whoever runs it.
		agent := "memplay/1 (" + cmp.Or(getenv("WIKIPEDIA_CONTACT"), "no contact given") + ") Go-http-client"
		return wikipedia{
			service: service{
				name:      "Wikipedia",
				url:       cmp.Or(getenv("WIKIPEDIA_API_URL"), "https://en.wikipedia.org/w/api.php"),
				userAgent: agent,
			},
		}, nil
	case "serpapi":
		key := getenv("SERPAPI_API_KEY")
		if key == "" {
			return nil, memory.InputError("--search serpapi needs a key: set SERPAPI_API_KEY")
		}
		return serpAPI{
			service: service{name: "SerpAPI", url: cmp.Or(getenv("SERPAPI_URL"), "https://serpapi.com/search"), userAgent: "memplay/1"},
			key:     key,
		}, nil
	}
	return nil, memory.Invalid("--search must be one of %s, not %q", Names, name)
}

// service is a search API on the web.
type service struct{ name, url, userAgent string }

func (s service) Source() string { return s.name }

const (
	timeout     = 15 * time.Second
	largestBody = 4 << 20
	mostResults = 3
)

// longestWait is the most that a search waits when it is asked to, since a person is waiting too.
const longestWait = 5 * time.Second

// get never quotes a transport error or a body, because the URL holds the key. With an error status it still returns what
// the body held, so that its caller can pick out the reason.
func get[T any](ctx context.Context, s service, query url.Values) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := s.send(ctx, query)
	if err != nil {
		return answer, err
	}
	if wait, isShort := shortWait(response); isShort {
		response.Body.Close()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
		if response, err = s.send(ctx, query); err != nil {
			return answer, err
		}
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, largestBody)).Decode(&answer)
	switch {
	case response.StatusCode != http.StatusOK:
		return answer, fmt.Errorf("%s answered %d %s", s.name, response.StatusCode, http.StatusText(response.StatusCode))
	case err != nil:
		return answer, fmt.Errorf("the answer of %s cannot be read", s.name)
	}
	return answer, nil
}

func (s service) send(ctx context.Context, query url.Values) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"?"+query.Encode(), nil)
	if err != nil {
		return nil, fmt.Errorf("the address of %s is not a URL", s.name)
	}
	request.Header.Set("User-Agent", s.userAgent)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be reached", s.name)
	}
	return response, nil
}

// shortWait reports whether a service is only limiting our rate, and will answer again soon.
func shortWait(response *http.Response) (wait time.Duration, isShort bool) {
	wait, err := time.ParseDuration(response.Header.Get("Retry-After") + "s")
	return wait, response.StatusCode == http.StatusTooManyRequests && err == nil && wait <= longestWait
}

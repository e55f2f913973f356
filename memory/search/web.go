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

// get never quotes a transport error or a body, because the URL holds the key.
func get[T any](ctx context.Context, s service, query url.Values) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"?"+query.Encode(), nil)
	if err != nil {
		return answer, fmt.Errorf("the address of %s is not a URL", s.name)
	}
	request.Header.Set("User-Agent", s.userAgent)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, fmt.Errorf("%s cannot be reached", s.name)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, fmt.Errorf("%s answered %d %s", s.name, response.StatusCode, http.StatusText(response.StatusCode))
	}
	if json.NewDecoder(io.LimitReader(response.Body, largestBody)).Decode(&answer) != nil {
		return answer, fmt.Errorf("the answer of %s cannot be read", s.name)
	}
	return answer, nil
}

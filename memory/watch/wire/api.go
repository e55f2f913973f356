// Package wire reads the requests and answers of Chat Completions, the Responses API and Anthropic's Messages.
package wire

import (
	"net/http"
	"path"
	"strings"
)

// API is a kind of call. The zero value is any that is not recorded.
type API int

// The calls that are recorded.
const (
	ChatCompletions API = iota + 1
	Responses
	Messages
	// Compaction has the Responses API put an encrypted summary in the place of some history.
	Compaction
	// ResponseFetch asks for the answer to a request of the Responses API that runs in the background.
	ResponseFetch
)

// APIOf goes by the end of a path, because providers put different things before it.
func APIOf(method, urlPath string) API {
	urlPath = path.Clean(urlPath)
	switch {
	case method == http.MethodGet && path.Base(path.Dir(urlPath)) == "responses":
		return ResponseFetch
	case method != http.MethodPost:
		return 0
	case strings.HasSuffix(urlPath, "/chat/completions"):
		return ChatCompletions
	case strings.HasSuffix(urlPath, "/responses/compact"):
		return Compaction
	case path.Base(urlPath) == "responses":
		return Responses
	case path.Base(urlPath) == "messages" && !strings.Contains(urlPath, "/threads/"): // those are OpenAI's stored threads
		return Messages
	}
	return 0
}

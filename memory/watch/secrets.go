package watch

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/conversation"
)

// secrets are the keys that came with a call. No header or query is ever stored, but a message or an error may repeat a key.
type secrets []string

// secretName matches the headers and query parameters that providers and gateways take keys in.
var secretName = regexp.MustCompile(`(?i)authorization|api[-_]?key|subscription-key|^key$|^sig$|[-_]?token$|secret`)

// shortestSecret spares the words that stand in for a key where a server needs none, such as "ollama" and "not-needed".
const shortestSecret = 11

const hiddenKey = "[key hidden]"

func secretsOf(r *http.Request) (found secrets) {
	for _, fields := range []map[string][]string{r.Header, r.URL.Query()} {
		for name, values := range fields {
			for _, value := range values {
				withoutScheme := value[strings.LastIndex(value, " ")+1:]
				if len(withoutScheme) >= shortestSecret && secretName.MatchString(name) {
					found = append(found, withoutScheme)
				}
			}
		}
	}
	return found
}

func (s secrets) hideIn(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hiddenKey)
	}
	return text
}

func (s secrets) hideInBody(body []byte) []byte {
	for _, secret := range s {
		if bytes.Contains(body, []byte(secret)) { // replacing makes a copy in any case
			body = bytes.ReplaceAll(body, []byte(secret), []byte(hiddenKey))
		}
	}
	return body
}

// hideInMessage is for an answer that was streamed, where a key may have come in several pieces.
func (s secrets) hideInMessage(m conversation.ChatMessage) conversation.ChatMessage {
	calls := slices.Clone(m.Calls())
	for i := range calls {
		calls[i].Arguments = s.hideIn(calls[i].Arguments)
	}
	return conversation.NewCallMessage(s.hideIn(m.Content), calls...).Chat()
}

// WithoutSecrets hides the keys of a request wherever a text has them.
func WithoutSecrets(text string, r *http.Request) string { return secretsOf(r).hideIn(text) }

package model

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
	"memplay/memory/prose"
)

// explain turns a failure into a ModelError. Transport errors hold the
// endpoint's address, so they are described and never quoted.
func (r *remote) explain(err error) error {
	if err == nil {
		return nil
	}
	return memory.ModelError(r.spec + " " + r.describe(err))
}

func (r *remote) describe(err error) string {
	urlVar := r.provider.urlVar
	if refused, ok := errors.AsType[*refusal](err); ok {
		return r.describeRefusal(refused)
	}
	if reported, ok := errors.AsType[streamError](err); ok {
		return "failed while answering: " + r.scrub(string(reported))
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot be reached, because its host name was not found; check the network and " + urlVar
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "cannot be reached, because its certificate is not trusted; check any proxy and " + urlVar
	}
	switch {
	case errors.Is(err, errSilent):
		return fmt.Sprintf("sent nothing for %s; check that its server is not overloaded, or raise --timeout", r.timeout)
	case errors.Is(err, errCut):
		return "broke off before the answer was complete; check its server's log, and try again"
	case errors.Is(err, errUnreadable):
		return fmt.Sprintf("sent an empty or unreadable answer; check that %s points at an OpenAI-style API (it usually ends in /v1), and that the prompt fits the model's context", urlVar)
	case errors.Is(err, openai.ErrChatCompletionInvalidModel):
		return "is a completion model; name a chat model"
	}
	return "cannot be reached; check that its server is running, the network, and " + urlVar
}

func (r *remote) describeRefusal(refused *refusal) string {
	said := fmt.Sprintf("answered %d %s", refused.status, refused.Error())
	// The body of a 401 often quotes part of the key.
	if message := r.scrub(errorMessage(refused.body)); message != "" && refused.status != http.StatusUnauthorized {
		said += " (" + message + ")"
	}
	switch refused.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return said + "; check " + strings.Join(append(r.provider.keyVars, r.provider.urlVar), " and ")
	case http.StatusPaymentRequired, http.StatusTooManyRequests:
		return said + "; check the account's credit and rate limits, or wait and try again"
	case http.StatusNotFound:
		return said + "; check the model's name, that it is installed, and " + r.provider.urlVar
	}
	if refused.transient() {
		return said + "; check its server's status, and try again"
	}
	return said + "; check the sampling settings, and that the prompt fits the model's context"
}

// scrub makes a provider's words fit to show and to store.
func (r *remote) scrub(text string) string {
	password, _ := r.base.User.Password()
	for _, secret := range []string{r.key, r.base.String(), password, r.base.User.Username(), r.base.Host, r.base.Hostname(), r.base.Path, r.base.RawQuery} {
		// A placeholder key such as "x", or the path /v1, is no secret and stands in ordinary words.
		if len(secret) > 3 {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return strings.TrimSuffix(prose.Excerpt(text, 300), ".")
}

// errorDetail is an object with a message, or a bare string.
type errorDetail struct{ Message string }

func (d *errorDetail) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &d.Message)
	}
	return json.Unmarshal(data, (*struct{ Message string })(d))
}

// errorMessage finds the message in an error body: nested, flat, or inside Gemini's array.
// A body that is not JSON, such as a proxy's page, has none.
func errorMessage(body []byte) string {
	var parsed struct {
		Error   errorDetail
		Message string
	}
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimLeft(body, "[ \r\n\t"))).Decode(&parsed)
	return cmp.Or(parsed.Error.Message, parsed.Message)
}

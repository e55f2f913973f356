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
	"slices"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

// setupError is a fault found before the model was asked, which no retry mends. Its text is fit to show.
type setupError string

func (e setupError) Error() string { return string(e) }

// checklist says what to check after each kind of failure, in words that follow "check".
type checklist struct {
	address string // there is no connection
	access  string // 401 or 403
	name    string // 404
	request string // any other refusal that will not pass
	answer  string // the answer cannot be read
}

const checkRequest = "the sampling settings, and that the prompt fits the model's context"

func openAIChecklist(urlVar string, keyVars []string) checklist {
	return checklist{
		address: urlVar,
		access:  strings.Join(slices.Concat(keyVars, []string{urlVar}), " and "),
		name:    "the model's name, that it is installed, and " + urlVar,
		request: checkRequest,
		answer:  "that " + urlVar + " points at an OpenAI-style API (it usually ends in /v1), and that the prompt fits the model's context",
	}
}

// explain turns a failure into a ModelError. Transport errors hold the
// endpoint's address, so they are described and never quoted.
func (c caller) explain(err error, attempt *httpAttempt) error {
	if err == nil {
		return nil
	}
	return memory.ModelError(c.spec + " " + c.describe(err, attempt))
}

func (c caller) describe(err error, attempt *httpAttempt) string {
	s := attempt.secrets
	if fault, ok := errors.AsType[setupError](err); ok {
		return string(fault)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return c.describeRefusal(refused, s)
	}
	if reported, ok := errors.AsType[streamError](err); ok {
		return "failed while answering: " + s.scrub(string(reported))
	}
	if declined, ok := errors.AsType[declinedError](err); ok {
		return "refused to answer: " + s.scrub(string(declined))
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot be reached, because its host name was not found; check the network and " + c.check.address
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "cannot be reached, because its certificate is not trusted; check any proxy and " + c.check.address
	}
	switch {
	case errors.Is(err, errSilent) && attempt.received.Len() > 0 && attempt.longestAnswer == 0:
		return fmt.Sprintf("sent nothing for %s but reasoning or empty events; if it needs longer to think, raise --timeout", c.timeout)
	case errors.Is(err, errSilent):
		return fmt.Sprintf("sent nothing for %s; check that its server is not overloaded, or raise --timeout", c.timeout)
	case errors.Is(err, errCut):
		return "broke off before the answer was complete; check its server's log, and try again"
	case errors.Is(err, errUnreadable):
		return "sent an empty or unreadable answer; check " + c.check.answer
	case errors.Is(err, errBadVectors):
		return "did not send one vector for each text, all of one length; check that it is an embedding model"
	case errors.Is(err, errNoGoogleToken):
		return "could not get an access token from Google; check the network and the Google credentials, and try again"
	case errors.Is(err, openai.ErrChatCompletionInvalidModel):
		return "is a completion model; name a chat model"
	case attempt.delivered():
		return "took the request and then dropped the connection; check its server's log, the network, and " + c.check.address
	}
	return "cannot be reached; check that its server is running, the network, and " + c.check.address
}

func (c caller) describeRefusal(refused *refusal, s secrets) string {
	said := fmt.Sprintf("answered %d %s", refused.status, refused.Error())
	// The body of a 401 often quotes part of the key.
	if message := s.scrub(errorMessage(refused.body)); message != "" && refused.status != http.StatusUnauthorized {
		said += " (" + message + ")"
	}
	if refused.isDailyQuota() {
		return said + "; its quota for the day is used up, so wait for the next, or check the account's plan"
	}
	if wait, asked := refused.wait(); asked && wait > 0 && refused.transient() {
		return said + "; it asks for a wait of " + wait.Round(time.Second).String() + ", so try again after that"
	}
	switch refused.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return said + "; check " + c.check.access
	case http.StatusPaymentRequired, http.StatusTooManyRequests:
		return said + "; check the account's credit and rate limits, or wait and try again"
	case http.StatusNotFound:
		return said + "; check " + c.check.name
	}
	if refused.transient() {
		return said + "; check its server's status, and try again"
	}
	return said + "; check " + c.check.request
}

// errorDetail is an object with a message, or a bare string.
type errorDetail struct{ Message, Param string }

func (d *errorDetail) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &d.Message)
	}
	return json.Unmarshal(data, (*struct{ Message, Param string })(d))
}

func errorMessage(body []byte) string { return errorIn(body).Message }

// errorIn finds the error in a body: nested, flat, or inside Gemini's array. A body that is not JSON, such as a proxy's page, has none.
func errorIn(body []byte) errorDetail {
	var parsed struct {
		Error   errorDetail
		Message string
	}
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimLeft(body, "[ \r\n\t"))).Decode(&parsed)
	return errorDetail{Message: cmp.Or(parsed.Error.Message, parsed.Message), Param: parsed.Error.Param}
}

package model

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"memplay/memory"
)

// parameter is a part of a request's sampling that a model may refuse, and that a call can do without.
type parameter struct {
	// label is its name on the page, and spellings matches its names in providers' errors.
	label     string
	spellings *regexp.Regexp
	// remove clears it, and reports whether it was set.
	remove func(*memory.Sampling) bool
}

// parameters has top-p before the temperature, because that is the one to give up when a model takes only one of them.
var parameters = [...]parameter{
	{label: "top-k", spellings: words(`top_?k`), remove: func(s *memory.Sampling) bool { return take(&s.TopK).Set }},
	{label: "top-p", spellings: words(`top_?p`), remove: func(s *memory.Sampling) bool { return take(&s.TopP).Set }},
	{label: "temperature", spellings: words(`temperature`), remove: func(s *memory.Sampling) bool { return take(&s.Temperature).Set }},
	{label: "stop sequences", spellings: words(`stop(_?sequences)?`), remove: func(s *memory.Sampling) bool { return take(&s.Stop) != nil }},
	{
		label: "reasoning effort", spellings: words(`(reasoning[_.]?)?effort|thinking(_\w+)?`),
		remove: func(s *memory.Sampling) bool { return take(&s.LowEffort) },
	},
	{
		label:     "structured output",
		spellings: words(`response[_ ]?(format|mime[_ ]?type)|(json_)?schema|structured outputs?|grammar|ChatRequest\.format`),
		remove:    func(s *memory.Sampling) bool { return take(&s.Schema) != "" },
	},
}

func words(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)\b(` + pattern + `)\b`) }

// take returns a value, and leaves zero in its place.
func take[T any](at *T) T {
	var zero T
	value := *at
	*at = zero
	return value
}

// takesNoSampling matches the models that are known to refuse, or silently ignore, the temperature, top-p and top-k.
var takesNoSampling = regexp.MustCompile(`claude-(opus-4[-.][7-9]|[a-z]+-[5-9])\b|gemini-(3\.5-flash-lite|3\.[6-9]|[4-9])\b`)

// adaptingEndpoint stops sending a parameter once its model has refused it, for as long as the process runs.
type adaptingEndpoint struct {
	endpoint
	spec string
	// listedContext is the context size that its server gave when the model was connected, or 0.
	listedContext int
	refused       [len(parameters)]atomic.Bool
}

// contextSize is 0 unless the model's server has given it.
func (e *adaptingEndpoint) contextSize() int {
	if ollama, ok := e.endpoint.(*ollamaModel); ok {
		return cmp.Or(ollama.contextSize(), e.listedContext)
	}
	return e.listedContext
}

func (e *adaptingEndpoint) adapt(r Request) Request {
	sampling := r.Sampling()
	for i, p := range parameters {
		if e.refused[i].Load() {
			p.remove(&sampling)
		}
	}
	return resampled{Request: r, sampling: sampling}
}

// complete cuts the answer at its stop sequences itself. Some models cannot be sent one, and others write out the one that stopped them.
func (e *adaptingEndpoint) complete(ctx context.Context, r Request, progress func(string)) (memory.Completion, *httpAttempt, error) {
	sent, stops := e.adapt(r), stopSequences(r.Sampling())
	answer, attempt, err := e.endpoint.complete(ctx, sent, func(text string) { progress(beforeStop(text, stops)) })
	if text := beforeStop(answer.Text, stops); text != answer.Text {
		answer.Text, answer.Truncated = text, false
	}
	if i := refusedParameter(attempt.fault, sent.Sampling()); i >= 0 && !attempt.requestChanged {
		e.refused[i].Store(true)
		attempt.requestChanged = true
	}
	return answer, attempt, err
}

func beforeStop(text string, stops []string) string {
	for _, stop := range stops {
		text, _, _ = strings.Cut(text, stop)
	}
	return text
}

// refusedParameter is the index of the parameter that a failure blames, among those that were sent, or -1.
func refusedParameter(fault error, sent memory.Sampling) int {
	blame := blameIn(fault)
	return slices.IndexFunc(parameters[:], func(p parameter) bool { return p.spellings.MatchString(blame) && p.isIn(sent) })
}

func (p parameter) isIn(s memory.Sampling) bool { return p.remove(&s) }

// blameIn is the parameter that a bad request's error names, or else its message. It is empty for any other failure,
// and for a value that is out of range, since one chat's value must not turn the parameter off for every other.
func blameIn(fault error) string {
	refused, ok := errors.AsType[*refusal](fault)
	if !ok || refused.status != http.StatusBadRequest && refused.status != http.StatusUnprocessableEntity {
		return ""
	}
	detail := errorIn(refused.body)
	if outOfRange.MatchString(detail.Message) {
		return ""
	}
	return cmp.Or(detail.Param, detail.Message)
}

var outOfRange = words(`range|between|(less|greater) than|at (most|least)|maximum|minimum`)

func (e *adaptingEndpoint) body(r Request) []byte { return e.endpoint.body(e.adapt(r)) }

func (e *adaptingEndpoint) ignored() []string {
	labels := slices.Clone(e.endpoint.ignored())
	for i, p := range parameters {
		if e.refused[i].Load() && !slices.Contains(labels, p.label) {
			labels = append(labels, p.label)
		}
	}
	return labels
}

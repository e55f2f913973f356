package model

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

var errBadVectors = errors.New("the vectors do not match the texts")

func newEmbedder(spec string, config Config) (*openAIModel, error) {
	if name, _ := splitSpec(spec); name == "anthropic" || name == bedrockName || name == vertexName {
		const message = "%s cannot be the embedder, because %s has no embeddings here; " +
			"name a model of openai, ollama, lmstudio, llamacpp, gemini or openrouter, or builtin"
		return nil, memory.Invalid(message, spec, name)
	}
	r, err := newOpenAIModel(spec, config)
	if err != nil {
		return nil, err
	}
	r.check.request = "that it is an embedding model, and that each text fits its context"
	r.check.answer = "that " + r.check.address + " points at an OpenAI-style API that serves embeddings"
	return r, nil
}

func (c *Catalog) offerEmbedder(m *openAIModel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.embedders = replaceOrAppend(c.embedders, m, func(old *openAIModel) bool { return old.spec == m.spec })
}

func (c *Catalog) embedder(spec string) (m *openAIModel, offered bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, m := range c.embedders {
		if m.spec == spec {
			return m, true
		}
	}
	return nil, false
}

// EmbedderSpecs lists the real models that embed.
func (c *Catalog) EmbedderSpecs() (specs []string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, m := range c.embedders {
		specs = append(specs, m.spec)
	}
	return specs
}

// EmbedderSpec names the first of them, and is empty if there is none.
func (c *Catalog) EmbedderSpec() string { return cmp.Or(c.EmbedderSpecs()...) }

// embedded is the outcome of a call to an embedder.
type embedded struct {
	vectors [][]float32
	usage   conversation.Usage
	retried *memory.Attempt
	// delivered is true if the provider had the last request, even if that then failed.
	delivered bool
}

// mostHalvings bounds the repeats of a request whose texts were too long.
const mostHalvings = 3

func (c *Catalog) embedAll(ctx context.Context, limiter Limiter, spec string, texts []string) (embedded, error) {
	embedder, offered := c.embedder(spec)
	if !offered {
		const message = "the embedder %q is not offered here. Whoever runs memplay can connect it, or name it with --embedder"
		return embedded{}, memory.Invalid(message, prose.Excerpt(spec, 80))
	}
	if len(texts) == 0 {
		return embedded{}, nil
	}
	var e embedded
	halvings := 0
	retried, err := retry(ctx, func(ctx context.Context) (attempt *httpAttempt, err error) {
		e, attempt, err = embedder.embedLimited(ctx, limiter, texts)
		// Our tokens are not the embedder's, and one text that it always refused would block every later batch.
		if attempt != nil && tooLong(attempt.fault) && halvings < mostHalvings {
			texts = halveLongest(texts)
			halvings++
			attempt.requestChanged = true
		}
		return attempt, err
	})
	e.retried = retried
	return e, err
}

func (m *openAIModel) embedOnce(ctx context.Context, texts []string) (e embedded, attempt *httpAttempt, err error) {
	attempt, err = m.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		answer, err := m.embed(ctx, attempt, texts)
		if err != nil {
			return err
		}
		e.usage.InputTokens = answer.Usage.PromptTokens
		e.vectors, err = inOrder(answer.Data, len(texts))
		return err
	})
	e.delivered = attempt.delivered()
	return e, attempt, err
}

var lengthComplaint = regexp.MustCompile(`(?i)too (?:long|large)|maximum (?:context|input)|exceeds? the (?:context|max)`)

func tooLong(err error) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.status != http.StatusTooManyRequests && lengthComplaint.Match(refused.body)
}

func halveLongest(texts []string) (shorter []string) {
	half := max(8, len(slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) }))/2)
	for _, text := range texts {
		shorter = append(shorter, strings.ToValidUTF8(text[:min(len(text), half)], ""))
	}
	return shorter
}

func (m *openAIModel) embed(ctx context.Context, attempt *httpAttempt, texts []string) (answer openai.EmbeddingResponse, err error) {
	client, err := m.client(ctx, attempt)
	if err != nil {
		return answer, err
	}
	answer, err = client.CreateEmbeddings(ctx, openai.EmbeddingRequest{Model: openai.EmbeddingModel(m.model), Input: texts})
	switch {
	case !attempt.accepted, err == nil && len(answer.Data) > 0:
		return answer, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return answer, errCut
	}
	if message := errorMessage(attempt.received.Bytes()); message != "" {
		return answer, streamError(message)
	}
	return answer, errUnreadable
}

func inOrder(data []openai.Embedding, count int) ([][]float32, error) {
	if len(data) != count {
		return nil, errBadVectors
	}
	vectors := make([][]float32, count)
	for _, e := range data {
		if e.Index < 0 || e.Index >= count || vectors[e.Index] != nil ||
			len(e.Embedding) == 0 || len(e.Embedding) != len(data[0].Embedding) {
			return nil, errBadVectors
		}
		vectors[e.Index] = e.Embedding
	}
	return vectors, nil
}

// Package model connects the core to language models, and caches their memory calls.
package model

import (
	"slices"
	"strings"
	"time"

	"memplay/internal/keylock"
	"memplay/memory"
	"memplay/memory/model/builtin"
	"memplay/memory/prose"
)

// Catalog holds the models that the operator named, and the built-in one.
type Catalog struct {
	// inFlight holds the memory calls that are being made. It is nil in a catalog with no real model.
	inFlight  *keylock.Locks[string]
	specs     []string
	endpoints map[string]endpoint
	embedder  *openAIModel // nil if there is none
}

// endpoint is a real model that can also show how it is asked.
type endpoint interface {
	completer
	requestWriter
}

type requestWriter interface {
	body(Request) []byte
	ignored() []string
}

// Config says how to reach the providers. Keys and addresses come from Getenv alone,
// except that the AWS and Google libraries find theirs in the process's environment.
type Config struct {
	Getenv func(string) string
	// Timeout is the longest that a provider may go without adding to its answer.
	Timeout time.Duration
	// Embedder is the spec of the model that embeds. Empty or builtin means none.
	Embedder string
}

func (c Config) get(name string) string { return strings.TrimSpace(c.Getenv(name)) }

// NewCatalog checks each spec and its provider's variables. It contacts nothing.
func NewCatalog(specs []string, config Config) (*Catalog, error) {
	embedder, err := newEmbedder(config)
	if err != nil {
		return nil, err
	}
	c := &Catalog{inFlight: &keylock.Locks[string]{}, endpoints: map[string]endpoint{}, embedder: embedder}
	for _, spec := range specs {
		if slices.Contains(c.Specs(), spec) {
			continue
		}
		e, err := newEndpoint(spec, config)
		if err != nil {
			return nil, err
		}
		c.endpoints[spec] = &adaptingEndpoint{endpoint: e}
		c.specs = append(c.specs, spec)
	}
	return c, nil
}

// Specs lists the offered models, the built-in one last. The embedder is not among them.
func (c *Catalog) Specs() []string { return append(slices.Clone(c.specs), memory.Builtin) }

// Priceable lists everything that can be on a bill: the offered models, and then the embedder.
func (c *Catalog) Priceable() []string { return append(c.Specs(), strings.Fields(c.EmbedderSpec())...) }

// Get returns an offered model.
func (c *Catalog) Get(spec string) (Model, error) {
	if spec == memory.Builtin {
		return builtin.Model{}, nil
	}
	if e, ok := c.endpoints[spec]; ok {
		return roles{completer: e}, nil
	}
	return nil, memory.Invalid("the model %q is not offered here; choose one of %s, or start memplay with --model naming it",
		prose.Excerpt(spec, 80), strings.Join(c.Specs(), ", "))
}

// RequestBody is the JSON that a call sends: byte for byte, but for Bedrock's spacing and order of
// keys. For a model that has no endpoint here, it is what a plain OpenAI-style server would be sent.
func (c *Catalog) RequestBody(spec string, r Request) []byte {
	return c.writerFor(spec).body(r)
}

// Ignored names the parameters that the model is known not to take, or has refused.
func (c *Catalog) Ignored(spec string) []string {
	if spec == memory.Builtin {
		return samplingNames
	}
	return c.writerFor(spec).ignored()
}

func (c *Catalog) writerFor(spec string) requestWriter {
	if e, ok := c.endpoints[spec]; ok {
		return e
	}
	_, name := splitSpec(spec)
	return chatDialect{model: name, topK: true}
}

// Label is a model's name on a page or in a report.
func Label(spec string) string {
	if spec == memory.Builtin {
		return "built-in (rules, no LLM)"
	}
	return spec
}

func splitSpec(spec string) (provider, name string) {
	if provider, name, ok := strings.Cut(spec, ":"); ok {
		return provider, name
	}
	return "", spec
}

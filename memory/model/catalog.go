// Package model connects the core to language models, and caches their memory calls.
package model

import (
	"slices"
	"strings"
	"sync"
	"time"

	"memplay/memory"
	"memplay/memory/model/builtin"
	"memplay/memory/model/keylock"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Catalog holds the models that the operator has named or connected, and the built-in one.
type Catalog struct {
	config Config
	// inFlight holds the memory calls that are being made. It is nil in the zero Catalog, which has no real model.
	inFlight *keylock.Locks[string]

	mu         sync.RWMutex
	chatModels []*adaptingEndpoint
	embedders  []*openAIModel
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
	// Command is nil unless a flag has named one.
	Command memory.Command

	// pastedKey wins over the environment's. It is set only while the one provider that it is meant for is reached.
	pastedKey string
}

func (c Config) get(name string) string { return strings.TrimSpace(c.Getenv(name)) }

// NewCatalog checks each spec and its provider's variables. It contacts nothing.
func NewCatalog(specs []string, config Config) (*Catalog, error) {
	c := &Catalog{config: config, inFlight: &keylock.Locks[string]{}}
	if spec := config.Embedder; spec != "" && spec != memory.Builtin {
		embedder, err := newEmbedder(spec, config)
		if err != nil {
			return nil, err
		}
		c.offerEmbedder(embedder)
	}
	for _, spec := range specs {
		if spec == memory.Builtin {
			continue
		}
		e, err := newEndpoint(spec, config)
		if err != nil {
			return nil, err
		}
		c.offerChatModel(&adaptingEndpoint{endpoint: e, spec: spec})
	}
	return c, nil
}

func (c *Catalog) offerChatModel(m *adaptingEndpoint) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chatModels = replaceOrAppend(c.chatModels, m, func(old *adaptingEndpoint) bool { return old.spec == m.spec })
}

func replaceOrAppend[T any](list []T, value T, replaces func(T) bool) []T {
	i := slices.IndexFunc(list, replaces)
	if i < 0 {
		return append(list, value)
	}
	list[i] = value
	return list
}

func (c *Catalog) chatModel(spec string) (m *adaptingEndpoint, offered bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, m := range c.chatModels {
		if m.spec == spec {
			return m, true
		}
	}
	return nil, false
}

// Specs lists the offered models, the built-in one last. The embedders are not among them.
func (c *Catalog) Specs() (specs []string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, m := range c.chatModels {
		specs = append(specs, m.spec)
	}
	return append(specs, memory.Builtin)
}

// Priceable lists everything that can be on a bill: the offered models, and then the embedders.
func (c *Catalog) Priceable() []string { return append(c.Specs(), c.EmbedderSpecs()...) }

// Missing lists the models that the settings call and that are not offered.
func (c *Catalog) Missing(s memory.Settings) (specs []string) {
	offered := c.Priceable()
	for _, spec := range policy.Models(policy.New(s)) {
		if !slices.Contains(offered, spec) && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return specs
}

// Get returns an offered model.
func (c *Catalog) Get(spec string) (Model, error) {
	if spec == memory.Builtin {
		return builtin.Model{}, nil
	}
	if m, offered := c.chatModel(spec); offered {
		return roles{completer: m, spec: spec}, nil
	}
	const message = "the model %q is not offered here; choose one of %s. Whoever runs memplay can connect it, or name it with --model"
	return nil, memory.Invalid(message, prose.Excerpt(spec, 80), strings.Join(c.Specs(), ", "))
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
	if m, offered := c.chatModel(spec); offered {
		return m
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

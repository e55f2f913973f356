// Package model connects the core to language models, and caches their memory calls.
package model

import (
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/model/builtin"
	"memplay/memory/prose"
)

// Catalog holds the models that the operator named, and the built-in one.
type Catalog struct {
	remotes []*remote
}

// Config says how to reach the providers. Keys and addresses come from Getenv alone.
type Config struct {
	Getenv func(string) string
	// Timeout is the longest that a provider may stay silent.
	Timeout time.Duration
}

// NewCatalog checks each spec and its provider's variables. It contacts nothing.
func NewCatalog(specs []string, config Config) (*Catalog, error) {
	c := &Catalog{}
	for _, spec := range specs {
		if slices.Contains(c.Specs(), spec) {
			continue
		}
		r, err := newRemote(spec, config)
		if err != nil {
			return nil, err
		}
		c.remotes = append(c.remotes, r)
	}
	return c, nil
}

// Specs lists the offered models, the built-in one last.
func (c *Catalog) Specs() (specs []string) {
	for _, r := range c.remotes {
		specs = append(specs, r.spec)
	}
	return append(specs, memory.Builtin)
}

// Get returns an offered model.
func (c *Catalog) Get(spec string) (Model, error) {
	if spec == memory.Builtin {
		return builtin.Model{}, nil
	}
	if r := c.remote(spec); r != nil {
		return roles{r}, nil
	}
	return nil, memory.Invalid("the model %q is not offered here; choose one of %s, or start memplay with --model naming it",
		prose.Excerpt(spec, 80), strings.Join(c.Specs(), ", "))
}

// RequestBody is the JSON that a call sends, byte for byte. For a model that has
// no endpoint here, it is what a plain OpenAI-style server would be sent.
func (c *Catalog) RequestBody(spec string, call Request) []byte {
	return c.dialect(spec).body(call)
}

// Ignored names the sampling settings that the model does not take.
func (c *Catalog) Ignored(spec string) []string {
	if spec == memory.Builtin {
		return samplingNames
	}
	return c.dialect(spec).ignored()
}

func (c *Catalog) remote(spec string) *remote {
	if i := slices.IndexFunc(c.remotes, func(r *remote) bool { return r.spec == spec }); i >= 0 {
		return c.remotes[i]
	}
	return nil
}

func (c *Catalog) dialect(spec string) dialect {
	if r := c.remote(spec); r != nil {
		return r.dialect
	}
	_, name := splitSpec(spec)
	return dialect{model: name, topK: true}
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

package model

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"memplay/memory"
)

// Source is a provider whose models can be listed, and connected while the program runs.
type Source struct {
	catalog  *Catalog
	provider provider
	config   Config
}

// Found is a model that a source has.
type Found struct {
	Spec   string
	Embeds bool
	// Context is the most tokens that it reads, or 0 if that is not known.
	Context int
}

// Sources lists the providers that need at most a key. It contacts none. The zero Catalog has no sources.
func (c *Catalog) Sources() (sources []Source) {
	if c.config.Getenv == nil {
		return nil
	}
	for _, p := range providers {
		sources = append(sources, Source{catalog: c, provider: p, config: c.config})
	}
	return sources
}

// Name is what stands before the colon in its models' specs.
func (s Source) Name() string { return s.provider.name }

// Label is its name on a page.
func (s Source) Label() string { return s.provider.label }

// IsLocal reports whether it is a program that people run themselves.
func (s Source) IsLocal() bool { return s.provider.local }

// LacksKey reports whether it cannot be reached until it is given a key.
func (s Source) LacksKey() bool { return s.provider.lacksKey(s.config) }

// Address says what is contacted. An address that the operator gave may hold a secret, so it is only referred to.
func (s Source) Address() string {
	if s.config.get(s.provider.urlVar) != "" {
		return "at your own address"
	}
	fixed, _ := url.Parse(s.provider.url) // the table's own addresses are valid
	return fixed.Host
}

// WithKey returns the source with a key in place of the environment's.
func (s Source) WithKey(key string) (Source, error) {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return s, memory.InputError("a key has no spaces or accents in it; paste it again, with nothing else")
	}
	s.config.pastedKey = key
	return s, nil
}

// ErrNotRunning says that nothing answered at a local source's address.
const ErrNotRunning = memory.ModelError("nothing answered at its address")

// listTimeout is short because a list takes a server no work.
const listTimeout = 15 * time.Second

// List asks the source for its chat models and embedders.
func (s Source) List(ctx context.Context) ([]Found, error) {
	if s.LacksKey() {
		return nil, memory.Invalid("%s needs a key; paste one from your account there", s.Label())
	}
	server, err := s.provider.reach(s.Label(), "", s.config)
	if err != nil {
		return nil, err
	}
	server.timeout = min(server.timeout, listTimeout)
	server.check.name, server.check.answer = "that nothing else is at its address", "that nothing else is at its address"
	server.check.request = server.check.access // Gemini answers a wrong key with a 400
	found, err := s.provider.list(ctx, server)
	if _, unreachable := errors.AsType[unreachableError](err); unreachable && s.IsLocal() {
		err = ErrNotRunning
	}
	for i := range found {
		found[i].Spec = s.Name() + ":" + found[i].Spec
	}
	if !s.IsLocal() {
		found = withTableFacts(found, time.Now())
	}
	return found, cmp.Or(ctx.Err(), err)
}

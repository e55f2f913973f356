package model

import (
	"context"

	"memplay/memory"
	"memplay/memory/policy/recall"
)

// Client gives one conversation its models, with their cache and any budget. Each role follows the settings of the request that it gets.
type Client struct {
	Catalog *Catalog
	// Cache may be nil if no real model makes memory calls.
	Cache Cache
	// Limiter may be nil.
	Limiter Limiter
	// BeforeCall, which may be nil, is told of each call to a real model before it is sent, so that a kill cannot keep the call off
	// the bill. If it fails, the call is not made.
	BeforeCall func(context.Context, memory.Call) error
	// Known, which may be nil, gives the answer to a request that is not cached, if it has one. That is then cached.
	Known func(memory.WriteRequest) (answer string, isKnown bool)
	// Owner is the chat or file that the cache entries belong to.
	Owner string
	// Name is what a command is told that the conversation is called.
	Name     string
	Index    *recall.Index
	Searcher memory.Searcher
}

// Spending says whether a memory call that is not cached may be made.
type Spending int

// The built-in model costs nothing, so it runs under any of them.
const (
	CacheOnly Spending = iota
	MayCall
	dryRun
)

// Roles returns the replier, writer and retriever that the core calls.
func (c Client) Roles(spending Spending) memory.Roles {
	return c.newRun(spending).roles()
}

// Forecast gathers the calls that dry runs would make. One that several need counts once, as it would be made once.
type Forecast struct {
	Expected
	keys map[string]bool
}

func (f *Forecast) add(key string, call Expected) {
	if !f.keys[key] {
		f.keys[key], f.Expected = true, f.Plus(call)
	}
}

// DryRun returns roles that answer with placeholders where they would call a model, and add those calls to f.
// A call builds on the ones before, so from the first miss on, all count.
func (c Client) DryRun(f *Forecast) memory.Roles {
	if f.keys == nil {
		f.keys = map[string]bool{}
	}
	dry := c.newRun(dryRun)
	dry.forecast = f
	return dry.roles()
}

// clientRun is a client during one piece of work, such as a turn or a replay.
type clientRun struct {
	Client
	spending Spending
	forecast *Forecast
	missed   bool
	failures map[memory.Purpose]int // in a row
}

func (c Client) newRun(spending Spending) *clientRun {
	return &clientRun{Client: c, spending: spending, failures: map[memory.Purpose]int{}}
}

// unlessGivenUp makes a call, unless five in a row for the same purpose have failed.
func (c *clientRun) unlessGivenUp(purpose memory.Purpose, call func() error) error {
	if c.failures[purpose] == 5 {
		return memory.ErrGaveUp
	}
	err := call()
	if err == nil {
		delete(c.failures, purpose)
	} else {
		c.failures[purpose]++
	}
	return err
}

func (c *clientRun) roles() memory.Roles {
	return memory.Roles{Replier: c, Writer: c, Retriever: c, Searcher: c.Searcher}
}

func (c *clientRun) Reply(ctx context.Context, p memory.Prompt, progress func(string)) (memory.Completion, error) {
	model, err := c.model(p.Memory.Settings.Model)
	if err != nil {
		return memory.Completion{}, err
	}
	if err := c.announce(ctx, memory.ForReply, p.Memory.Settings.Model, p.Parts.Total); err != nil {
		return memory.Completion{}, err
	}
	return model.Reply(ctx, p, progress)
}

func (c Client) announce(ctx context.Context, purpose memory.Purpose, spec string, inputTokens func() int) error {
	if c.BeforeCall == nil || spec == memory.Builtin {
		return nil
	}
	return c.BeforeCall(ctx, memory.Call{Purpose: purpose, Model: spec, InputTokens: inputTokens()})
}

package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab/collection"
	"memplay/memory/model"
	"memplay/memory/text/prose"
)

// askOptions are the flags that have a real model answer recorded requests again.
type askOptions struct {
	ask    bool
	sample int
}

func (o *askOptions) define(f *pflag.FlagSet, settings string) {
	f.BoolVar(&o.ask, "ask", false, "Send requests to --model again, under "+settings+" and as they were recorded, and compare the answers")
	f.IntVar(&o.sample, "sample", 50, "With --ask, send at most `N` requests; 0 is all")
}

func (o askOptions) validateAsk(s *study) error {
	switch {
	case o.sample < 0:
		return memory.InputError("--sample must be 0 or more")
	case s.Changed("sample") && !o.ask:
		return memory.InputError("--sample says how many requests --ask sends; add --ask, or leave it out")
	case o.ask && s.settings.Model == memory.Builtin:
		return fmt.Errorf("--ask: %w", model.ErrNotReal)
	}
	return nil
}

// runAsk returns nil if nothing is to be asked.
func (o askOptions) runAsk(ctx context.Context, s *study, c *collection.Collection, settings memory.Settings) (*collection.Asked, error) {
	if !o.ask {
		return nil, nil
	}
	if err := s.openCache(ctx); err != nil {
		return nil, err
	}
	c.Client = s.client
	sample, err := c.Sample(ctx, settings, o.sample)
	if err != nil {
		return nil, err
	}
	calls, tokens, err := sample.Forecast(ctx)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(s.env.Stderr, "Sending %d of %s to %s again. With what is cached, that takes %s and about %s in.\n",
		len(sample.Trials), prose.Count(sample.Possible, "request"), settings.Model, prose.Count(calls, "call"), prose.Count(tokens, "token"))
	if others := slices.DeleteFunc(s.client.Catalog.Specs(), isBuiltin); len(others) > 1 && !sample.HasOtherControlModel() {
		fmt.Fprintf(s.env.Stderr, "No recorded answer names another model that is on offer, so the control goes to %s too.\n", settings.Model)
	}
	fmt.Fprintln(s.env.Stderr, "No tool is run. Ctrl+C stops; finished calls stay cached.")
	return sample.Ask(ctx, settings.Model, func(done int) {
		if calls > 0 && done%10 == 0 {
			fmt.Fprintf(s.env.Stderr, "%d of %d asked\n", done, len(sample.Trials))
		}
	})
}

// printAsked writes nothing if asked is nil.
func printAsked(out *strings.Builder, asked *collection.Asked) {
	if asked == nil {
		return
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(asked.Sentences(), "\n"))
	for _, miss := range asked.Misses {
		fmt.Fprintln(out, miss)
	}
	for _, failure := range asked.Failures {
		fmt.Fprintln(out, failure)
	}
}

func isBuiltin(spec string) bool { return spec == memory.Builtin }

package model

import (
	"context"

	"memplay/memory"
)

// ErrNoCommand refuses the strategy that needs one.
const ErrNoCommand = memory.InputError(`the strategy "command" needs a program, and only the flag --memory-command can name one`)

// OffersCommand reports whether the operator has named one.
func (c *Catalog) OffersCommand() bool { return c.config.Command != nil }

// Prepare returns m with the command's prompts for some requests. With none it runs nothing.
func (c Client) Prepare(ctx context.Context, m memory.Memory, requests []memory.CommandRequest) (memory.Memory, error) {
	if len(requests) == 0 {
		return m, nil
	}
	if !c.Catalog.OffersCommand() {
		return m, ErrNoCommand
	}
	prompts, err := c.Catalog.config.Command.Prompts(ctx, c.Owner, c.Name, requests)
	m.Prepared = memory.Prepared{}
	for i, sent := range prompts {
		m.Prepared[requests[i].History.Digest()] = sent
	}
	return m, err
}

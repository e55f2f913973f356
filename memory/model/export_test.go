package model

import (
	"context"

	"memplay/memory/conversation"
)

// Embed lets tests reach an embedder without a chat.
func (c *Catalog) Embed(ctx context.Context, spec string, texts []string) ([][]float32, conversation.Usage, error) {
	e, err := c.embedAll(ctx, nil, spec, texts)
	return e.vectors, e.usage, err
}

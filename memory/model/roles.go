package model

import (
	"context"

	"memplay/memory"
)

// Model plays every role that the core has for one.
type Model interface {
	memory.Replier
	memory.Summarizer
	memory.Extractor
}

// completer is a real model, whatever protocol it speaks. Its contract is that of memory.Replier.
type completer interface {
	complete(ctx context.Context, r Request, progress func(text string)) (memory.Completion, error)
}

// roles has a real model play each role, by sending it that role's request.
type roles struct{ completer }

func (m roles) Reply(ctx context.Context, p memory.Prompt, progress func(string)) (memory.Completion, error) {
	return m.complete(ctx, p, progress)
}

func (m roles) Summarize(ctx context.Context, r memory.SummaryRequest) (memory.Completion, error) {
	return m.complete(ctx, r, func(string) {})
}

func (m roles) Extract(ctx context.Context, r memory.NotesRequest) (memory.Completion, error) {
	return m.complete(ctx, r, func(string) {})
}

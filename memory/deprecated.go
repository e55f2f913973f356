package memory

import "context"

// These are names of the first release, which programs may still use.

// Look is the former name of PromptFor.
//
// Deprecated: Use PromptFor.
func (m Memory) Look(ctx context.Context, retriever Retriever, input *Message) Prompt {
	return m.PromptFor(ctx, retriever, input)
}

// Settle is the former name of UpdateMemory.
//
// Deprecated: Use UpdateMemory.
func (t Turn) Settle(ctx context.Context, roles Roles) Turn { return t.UpdateMemory(ctx, roles) }

// Settled is the former name of WithMemoryUpdate.
//
// Deprecated: Use WithMemoryUpdate.
func (t Turn) Settled(fold *Summary, noted *NoteUpdate) Turn { return t.WithMemoryUpdate(fold, noted) }

// Record is Memory.Record for a caller that has built the prompt already: p must be the prompt of t's next turn.
//
// Deprecated: Use Memory.RecordEach, which gives the prompt of every request.
func (p Prompt) Record(ctx context.Context, roles Roles, t Transcript) Turn {
	m := p.Memory
	m.Transcript = m.Transcript[:p.inputAt]
	return m.record(ctx, roles, t, p.Recall, func(Prompt) {}, nil)
}

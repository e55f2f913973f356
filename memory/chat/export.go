package chat

import (
	"context"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// Export returns what Import needs to make the chat again. That includes
// the answers of real models from which its present memory is built.
func (s *Service) Export(ctx context.Context, c *Chat) *formats.Scenario {
	out := &formats.Scenario{Title: c.Title, Transcript: c.Memory.Transcript, Probes: c.Probes, Edit: c.Edit()}
	if c.Memory.Settings.Summarizer == memory.Builtin || c.Settings.IsRecorded() {
		return out
	}
	client := s.client(c)
	client.Cache = KeepingAnswers(s.store, out)
	roles, empty := client.Roles(model.CacheOnly), policy.New(c.Settings)

	// The cache may also hold the lab's summaries, which are made turn by turn where the chat may have made one for many turns.
	m := empty.Rebuild(ctx, memory.Roles{Writer: asInHistory(c, roles.Writer)}, out.Transcript, out.Edit)
	if m.PendingStart != c.Memory.PendingStart || m.Summary.Text != c.Memory.Summary.Text {
		out.Answers = nil
		m = empty.Rebuild(ctx, roles, out.Transcript, out.Edit)
	}
	m.Reread(ctx, roles, nil)
	return out
}

// historicalSummarizer answers only where a chat's own turns made a summary call, and after the last of those.
type historicalSummarizer struct {
	memory.Writer
	ends map[int]bool // the indexes up to which those calls reached
	last int
}

func asInHistory(c *Chat, summarizer memory.Writer) historicalSummarizer {
	h := historicalSummarizer{Writer: summarizer, ends: map[int]bool{}}
	for _, t := range c.History {
		for _, u := range t.AllUpdates() {
			if u.Step == memory.SummaryStep && !u.Failed() && policy.SameSummary(*t.After.Settings, c.Settings) {
				h.ends[u.To], h.last = true, u.To
			}
		}
	}
	return h
}

func (h historicalSummarizer) Write(ctx context.Context, r memory.WriteRequest) (memory.Completion, error) {
	if end := len(r.History); end < h.last && !h.ends[end] {
		return memory.Completion{}, memory.ErrNotCached
	}
	return h.Writer.Write(ctx, r)
}

// KeepingAnswers returns a cache that adds each answer which is read from it to a scenario, so that an import need not pay for it.
func KeepingAnswers(cache model.Cache, into *formats.Scenario) model.Cache {
	return recorder{source: cache, into: into}
}

type recorder struct {
	source model.Cache
	into   *formats.Scenario
}

func (r recorder) Cache(ctx context.Context, owner, key string, value []byte) error {
	return r.source.Cache(ctx, owner, key, value)
}

func (r recorder) Cached(ctx context.Context, owner, key string) ([]byte, error) {
	value, err := r.source.Cached(ctx, owner, key)
	if value != nil {
		r.into.Answers = append(r.into.Answers, formats.Answer{Key: key, Value: value})
	}
	return value, err
}

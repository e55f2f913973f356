package model

import (
	"cmp"
	"context"

	"memplay/memory"
)

// PullProgress is how far a download has come, in bytes. The total grows as Ollama reaches each of the model's files.
type PullProgress struct {
	Completed, Total int64
}

// CanPull reports whether the source downloads models on request, as only Ollama does.
func (s Source) CanPull() bool { return s.Name() == ollamaName }

// Pull has Ollama download a model from its registry. Ollama keeps what a cancelled download had fetched, and goes on from there.
func (s Source) Pull(ctx context.Context, name string, progress func(PullProgress)) error {
	if !s.CanPull() {
		return memory.Invalid("%s cannot be asked to download a model", s.Label())
	}
	server, err := s.provider.reach(s.Label(), name, s.config)
	if err != nil {
		return err
	}
	_, err = server.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		body, err := server.open(ctx, attempt, ollamaRequestAbout(server, "/api/pull", name))
		if err != nil {
			return err
		}
		defer body.Close()
		type line struct {
			Status, Digest string
			PullProgress
		}
		files := map[string]PullProgress{}
		return readJSONLines(body, func(l line) (isLast bool) {
			attempt.resetTimeout()
			files[l.Digest] = l.PullProgress
			var whole PullProgress
			for _, file := range files {
				whole.Completed, whole.Total = whole.Completed+file.Completed, whole.Total+file.Total
			}
			progress(whole)
			return l.Status == "success"
		})
	})
	return cmp.Or(ctx.Err(), err)
}

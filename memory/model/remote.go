package model

import (
	"context"
	"math"
	"net/url"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

// remote is a real model behind an OpenAI-style endpoint.
type remote struct {
	caller
	dialect
	base *url.URL
	// key is asked before each attempt, because some keys expire.
	key func(context.Context) (string, error)
	// account is a name in the address that the provider's errors quote by itself.
	account string
}

func (r *remote) complete(ctx context.Context, req Request, progress func(string)) (memory.Completion, *wire, error) {
	var reply streamedReply
	w, err := r.timed(ctx, func(ctx context.Context, w *wire) error {
		request, extra := r.request(req)
		w.amendBody = extra.addTo
		client, err := r.client(ctx, w)
		if err != nil {
			return err
		}
		stream, err := client.CreateChatCompletionStream(ctx, request)
		if err != nil {
			return err
		}
		defer stream.Close()
		return reply.read(stream, w, func() {
			text := reply.completion().Text
			w.noteAnswer(text)
			progress(text)
		})
	})
	return reply.completion(), w, err
}

// client serves one attempt.
func (r *remote) client(ctx context.Context, w *wire) (*openai.Client, error) {
	key, err := r.key(ctx)
	if err != nil {
		return nil, err
	}
	w.secrets.add(key, r.account)
	w.secrets.addAddress(r.base)

	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = r.base.String(), w
	config.EmptyMessagesLimit = math.MaxUint32 // a flood of keep-alive comments ends by the time-out instead
	return openai.NewClientWithConfig(config), nil
}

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

func (r *remote) complete(ctx context.Context, req Request, progress func(string)) (memory.Completion, error) {
	body := r.body(req)
	return r.completion(ctx, func(ctx context.Context, w *wire) (memory.Completion, error) {
		w.body = body
		client, err := r.client(ctx, w)
		if err != nil {
			return memory.Completion{}, err
		}
		stream, err := client.CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{Model: r.model})
		if err != nil {
			return memory.Completion{}, err
		}
		defer stream.Close()

		var reply streamedReply
		err = reply.read(stream, w, func() {
			w.heard()
			progress(reply.completion().Text)
		})
		return reply.completion(), err
	})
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
	config.EmptyMessagesLimit = math.MaxUint32 // keep-alive comments are the watchdog's business
	return openai.NewClientWithConfig(config), nil
}

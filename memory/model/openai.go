package model

import (
	"context"
	"math"
	"net/url"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

// openAIModel is a real model behind an OpenAI-style endpoint.
type openAIModel struct {
	caller
	chatDialect
	base *url.URL
	// key is asked before each attempt, because some keys expire.
	key func(context.Context) (string, error)
	// account is a name in the address that the provider's errors quote by itself.
	account string
}

func (m *openAIModel) complete(ctx context.Context, req Request, progress func(string)) (memory.Completion, *httpAttempt, error) {
	var reply streamedReply
	attempt, err := m.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		request, extra := m.request(req)
		attempt.amendBody = extra.addTo
		client, err := m.client(ctx, attempt)
		if err != nil {
			return err
		}
		stream, err := client.CreateChatCompletionStream(ctx, request)
		if err != nil {
			return err
		}
		defer stream.Close()
		return reply.read(stream, attempt, func() {
			text := reply.completion().Text
			attempt.noteAnswer(text)
			progress(text)
		})
	})
	return reply.completion(), attempt, err
}

// client serves one attempt.
func (m *openAIModel) client(ctx context.Context, attempt *httpAttempt) (*openai.Client, error) {
	key, err := m.key(ctx)
	if err != nil {
		return nil, err
	}
	attempt.secrets.add(key, m.account)
	attempt.secrets.addAddress(m.base)

	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = m.base.String(), attempt
	config.EmptyMessagesLimit = math.MaxUint32 // a flood of keep-alive comments ends by the time-out instead
	return openai.NewClientWithConfig(config), nil
}

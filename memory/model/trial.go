package model

import (
	"cmp"
	"context"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// Connect makes a test call to a model, and offers the model if that works. It returns the call even if it failed.
func (s Source) Connect(ctx context.Context, m Found) (memory.Call, error) {
	if m.Embeds {
		embedder, err := newEmbedder(m.Spec, s.config)
		if err != nil {
			return memory.Call{}, err
		}
		call, err := embedder.test(ctx)
		if err == nil {
			s.catalog.offerEmbedder(embedder)
		}
		return call, err
	}
	e, err := newEndpoint(m.Spec, s.config)
	if err != nil {
		return memory.Call{}, err
	}
	chatModel := &adaptingEndpoint{endpoint: e, spec: m.Spec, listedContext: m.Context}
	call, err := chatModel.test(ctx)
	if err == nil {
		s.catalog.offerChatModel(chatModel)
	}
	return call, err
}

// Test makes a test call to a real model that is offered already. If it is not, the call is the zero value.
func (c *Catalog) Test(ctx context.Context, m Found) (memory.Call, error) {
	if embedder, offered := c.embedder(m.Spec); offered && m.Embeds {
		return embedder.test(ctx)
	}
	if chatModel, offered := c.chatModel(m.Spec); offered && !m.Embeds {
		return chatModel.test(ctx)
	}
	return memory.Call{}, memory.Invalid("%q is in none of the lists; look for models again", prose.Excerpt(m.Spec, 80))
}

const testText = "Reply with the one word: ready"

type testRequest struct{}

func (testRequest) Messages() []conversation.ChatMessage {
	return []conversation.ChatMessage{{Role: conversation.User, Content: testText}}
}

// Sampling has too few tokens for some models to finish reasoning in. A model that uses them up has still shown that it works.
func (testRequest) Sampling() memory.Sampling { return memory.Sampling{MaxTokens: 32, LowEffort: true} }

func (e *adaptingEndpoint) test(ctx context.Context) (memory.Call, error) {
	started := time.Now()
	answer, err := roles{completer: e, spec: e.spec}.call(ctx, testRequest{}, func(string) {})
	return testCall(e.spec, started, answer, err), err
}

// test is for an embedder.
func (m *openAIModel) test(ctx context.Context) (memory.Call, error) {
	started := time.Now()
	e, _, err := m.embedOnce(ctx, []string{testText})
	err = cmp.Or(ctx.Err(), err)
	return testCall(m.spec, started, memory.Completion{Usage: e.usage, Delivered: e.delivered}, err), err
}

func testCall(spec string, started time.Time, answer memory.Completion, err error) memory.Call {
	call := memory.Call{
		Purpose: memory.ForTest, Model: spec, OutputTokens: tokens.O200K.Count(answer.Text),
		Usage: answer.Usage, Took: time.Since(started), Retried: answer.Retried, Failure: memory.FailureOf(err),
	}
	return call.WithInput(tokens.O200K.Count(testText), err == nil || answer.Delivered)
}

func (testRequest) Tools() string { return "" }

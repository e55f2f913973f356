package model

import (
	"context"
	"errors"
	"math"
	"net/url"
	"sync/atomic"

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
	// limitRenamed is set once the model has refused the dialect's name for the most tokens of an answer.
	limitRenamed atomic.Bool
	// refusalsOfTools is the dialect's toolRefusals.
	refusalsOfTools atomic.Int32
}

func (m *openAIModel) complete(ctx context.Context, req Request, progress func(string)) (memory.Completion, *httpAttempt, error) {
	var reply streamedReply
	dialect := m.dialect()
	attempt, err := m.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		request, extra := dialect.request(req)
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
			soFar := reply.completion()
			attempt.noteAnswer(soFar.Text + soFar.ToolCalls.String())
			progress(soFar.Text)
		})
	})
	switch way := dialect.wayWithTools(req); {
	case dialect.completionTokens == m.completionTokens && refusesLimitName(attempt.fault):
		m.limitRenamed.Store(true)
		attempt.requestChanged = true
	case req.Tools() != "" && way.isRefusedBy(attempt.fault):
		m.refusalsOfTools.CompareAndSwap(dialect.toolRefusals, dialect.toolRefusals+1)
		attempt.requestChanged = true
	case err == nil && req.Sampling().MayCallTools:
		return way.finish(reply.completion()), attempt, nil
	}
	return reply.completion(), attempt, err
}

// dialect gives the limit its other name if the first was refused. The limit is never left out, because budgets rest on it.
func (m *openAIModel) dialect() chatDialect {
	d := m.chatDialect
	d.toolRefusals = m.refusalsOfTools.Load()
	if m.limitRenamed.Load() {
		d.completionTokens = !d.completionTokens
	}
	return d
}

func (m *openAIModel) body(r Request) []byte { return m.dialect().body(r) }

var (
	limitName   = words(`max_(completion_)?tokens`)
	unknownName = words(`unsupported|not supported|unrecogni[sz]ed|unknown|not permitted`)
)

// refusesLimitName tells a complaint about the limit's name from one about its size.
func refusesLimitName(fault error) bool {
	refused, ok := errors.AsType[*refusal](fault)
	return ok && limitName.MatchString(blameIn(fault)) && unknownName.MatchString(errorMessage(refused.body))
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

package model

import (
	"cmp"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go"

	"memplay/memory"
	"memplay/memory/conversation"
)

// converseReply gathers a Converse stream. It is complete only after a stop reason.
type converseReply struct {
	text   strings.Builder
	reason types.StopReason
	usage  conversation.Usage
	events int
}

func (c *converseReply) read(stream *bedrockruntime.ConverseStreamEventStream, onEvent func()) error {
	for event := range stream.Events() {
		c.add(event)
		onEvent()
		if c.text.Len() >= memory.MaxText {
			c.reason = types.StopReasonMaxTokens
			return nil
		}
	}
	if c.reason != "" {
		return nil
	}
	if reported, ok := errors.AsType[smithy.APIError](stream.Err()); ok {
		return streamError(cmp.Or(reported.ErrorMessage(), reported.ErrorCode()))
	}
	if c.events > 0 {
		return errCut
	}
	return errUnreadable
}

func (c *converseReply) add(event types.ConverseStreamOutput) {
	c.events++
	switch e := event.(type) {
	case *types.ConverseStreamOutputMemberContentBlockDelta:
		if delta, ok := e.Value.Delta.(*types.ContentBlockDeltaMemberText); ok {
			c.text.WriteString(delta.Value)
		}
	case *types.ConverseStreamOutputMemberMessageStop:
		c.reason = e.Value.StopReason
	case *types.ConverseStreamOutputMemberMetadata:
		if u := e.Value.Usage; u != nil {
			// Bedrock counts cached tokens apart from the input, where ours are part of it.
			cached, written := int(aws.ToInt32(u.CacheReadInputTokens)), int(aws.ToInt32(u.CacheWriteInputTokens))
			c.usage = conversation.Usage{
				InputTokens: int(aws.ToInt32(u.InputTokens)) + cached + written, OutputTokens: int(aws.ToInt32(u.OutputTokens)),
				CachedTokens: cached, WrittenTokens: written,
			}
		}
	}
}

func (c *converseReply) completion() memory.Completion {
	text, isCut := withinMaxText(c.text.String())
	return memory.Completion{
		Text: withoutThoughts(text), Usage: c.usage,
		Truncated: isCut || c.reason == types.StopReasonMaxTokens || c.reason == types.StopReasonModelContextWindowExceeded,
		Filtered:  c.reason == types.StopReasonContentFiltered || c.reason == types.StopReasonGuardrailIntervened,
	}
}

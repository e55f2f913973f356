package formats

import (
	"cmp"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

// recordedUsage is a provider's count of one request, in any program's spelling. What cannot be read is left out.
type recordedUsage conversation.Usage

// usageDetails are shares of the input or the output that they stand beside.
type usageDetails struct {
	Cached        looseCount `json:"cached_tokens"`
	CacheRead     looseCount `json:"cache_read"`
	Written       looseCount `json:"cache_write_tokens"`
	CacheCreation looseCount `json:"cache_creation"`
	LiteLLMWrites looseCount `json:"cache_creation_tokens"`
	writesByLife
	LiteLLMByLife  writesByLife `json:"cache_creation_token_details"`
	Reasoning      looseCount   `json:"reasoning_tokens"`
	Thinking       looseCount   `json:"thinking_tokens"`
	ShortReasoning looseCount   `json:"reasoning"`
}

type writesByLife struct {
	OneHour looseCount `json:"ephemeral_1h_input_tokens"`
}

type usageFields struct {
	SnakeIn                                looseCount `json:"input_tokens"`
	SnakeOut                               looseCount `json:"output_tokens"`
	Prompt                                 looseCount `json:"prompt_tokens"`
	Completion                             looseCount `json:"completion_tokens"`
	Total                                  looseCount `json:"total_tokens"`
	Input, Output                          looseCount
	InputTokens, OutputTokens              looseCount
	PromptTokens, CompletionTokens         looseCount
	PromptTokenCount, CandidatesTokenCount looseCount

	// Iterations has Anthropic's compactions, which the counts above leave out.
	Iterations []json.RawMessage

	// These are shares of the counts above.
	usageDetails
	OwnLongWritten                             looseCount `json:"cache_write_1h_tokens"`
	CodexCached                                looseCount `json:"cached_input_tokens"`
	CodexReasoning                             looseCount `json:"reasoning_output_tokens"`
	DeepSeekCached                             looseCount `json:"prompt_cache_hit_tokens"`
	GeminiCLICached                            looseCount `json:"cached"`
	CachedContentTokenCount, CachedInputTokens looseCount
	AnthropicByLife                            writesByLife `json:"cache_creation"`
	PromptDetails                              usageDetails `json:"prompt_tokens_details"`
	InputDetails                               usageDetails `json:"input_tokens_details"`
	LangChainInput                             usageDetails `json:"input_token_details"`
	CompletionDetails                          usageDetails `json:"completion_tokens_details"`
	OutputDetails                              usageDetails `json:"output_tokens_details"`
	LangChainOutput                            usageDetails `json:"output_token_details"`

	// These are counted apart, by Anthropic, Bedrock, Langfuse and Gemini.
	AnthropicRead                               looseCount `json:"cache_read_input_tokens"`
	AnthropicWritten                            looseCount `json:"cache_creation_input_tokens"`
	CacheReadInputTokens, CacheWriteInputTokens looseCount
	LangfuseCached                              looseCount `json:"input_cached_tokens"`
	LangfuseRead                                looseCount `json:"input_cache_read"`
	LangfuseWritten                             looseCount `json:"input_cache_creation"`
	LangfuseReasoning                           looseCount `json:"output_reasoning"`
	LangfuseReasoningTokens                     looseCount `json:"output_reasoning_tokens"`
	Thoughts, ThoughtsTokenCount                looseCount
}

func (u *recordedUsage) UnmarshalJSON(data []byte) error {
	var r usageFields
	_ = json.Unmarshal(data, &r) // a field of another type stays 0
	readApart := cmp.Or(r.AnthropicRead, r.CacheReadInputTokens, r.LangfuseCached, r.LangfuseRead)
	writtenApart := cmp.Or(r.AnthropicWritten, r.CacheWriteInputTokens, r.LangfuseWritten)
	reasoningApart := cmp.Or(r.Thoughts, r.ThoughtsTokenCount, r.LangfuseReasoning, r.LangfuseReasoningTokens)
	// LiteLLM repeats Anthropic's counts beside a prompt_tokens that includes them.
	input := cmp.Or(r.Prompt, cmp.Or(r.SnakeIn, r.InputTokens, r.PromptTokens, r.PromptTokenCount, r.Input)+readApart+writtenApart)
	output := cmp.Or(r.SnakeOut, r.Completion, r.OutputTokens, r.CompletionTokens, r.CandidatesTokenCount, r.Output) + reasoningApart
	if input > 0 { // some providers count reasoning only in the total
		output = max(output, r.Total-input)
	}
	cached := cmp.Or(readApart, r.CodexCached, r.DeepSeekCached, r.GeminiCLICached, r.CachedContentTokenCount, r.CachedInputTokens)
	written, longWritten := writtenApart, cmp.Or(r.OwnLongWritten, r.AnthropicByLife.OneHour)
	reasoning := cmp.Or(reasoningApart, r.CodexReasoning)
	for _, d := range []usageDetails{
		r.usageDetails, r.PromptDetails, r.InputDetails, r.LangChainInput, r.CompletionDetails, r.OutputDetails, r.LangChainOutput,
	} {
		cached = cmp.Or(cached, d.Cached, d.CacheRead)
		written = cmp.Or(written, d.Written, d.CacheCreation, d.LiteLLMWrites)
		longWritten = cmp.Or(longWritten, d.OneHour, d.LiteLLMByLife.OneHour)
		reasoning = cmp.Or(reasoning, d.Reasoning, d.Thinking, d.ShortReasoning)
	}
	*u = recordedUsage{
		InputTokens: int(input), OutputTokens: int(output), CachedTokens: int(cached),
		WrittenTokens: int(written), LongWrittenTokens: int(longWritten), ReasoningTokens: int(reasoning),
	}
	for _, iteration := range r.Iterations {
		var kind struct{ Type string }
		if json.Unmarshal(iteration, &kind) == nil && kind.Type == "compaction" {
			*u = recordedUsage(conversation.Usage(*u).Plus(ReadUsage(iteration)))
		}
	}
	return nil
}

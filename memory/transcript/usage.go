package transcript

import (
	"cmp"
	"encoding/json"

	"memplay/memory"
)

// recordedUsage is a provider's count of one request, in any program's spelling. What cannot be read is left out.
type recordedUsage memory.Usage

// usageDetails are shares of the input or the output that they stand beside.
type usageDetails struct {
	Cached        int `json:"cached_tokens"`
	CacheRead     int `json:"cache_read"`
	Written       int `json:"cache_write_tokens"`
	CacheCreation int `json:"cache_creation"`
	LiteLLMWrites int `json:"cache_creation_tokens"`
	writesByLife
	LiteLLMByLife  writesByLife `json:"cache_creation_token_details"`
	Reasoning      int          `json:"reasoning_tokens"`
	Thinking       int          `json:"thinking_tokens"`
	ShortReasoning int          `json:"reasoning"`
}

type writesByLife struct {
	OneHour int `json:"ephemeral_1h_input_tokens"`
}

type usageFields struct {
	SnakeIn                                int `json:"input_tokens"`
	SnakeOut                               int `json:"output_tokens"`
	Prompt                                 int `json:"prompt_tokens"`
	Completion                             int `json:"completion_tokens"`
	Total                                  int `json:"total_tokens"`
	Input, Output                          int
	InputTokens, OutputTokens              int
	PromptTokens, CompletionTokens         int
	PromptTokenCount, CandidatesTokenCount int

	// Iterations has Anthropic's compactions, which the counts above leave out.
	Iterations []json.RawMessage

	// These are shares of the counts above.
	usageDetails
	OwnLongWritten                             int `json:"cache_write_1h_tokens"`
	CodexCached                                int `json:"cached_input_tokens"`
	CodexReasoning                             int `json:"reasoning_output_tokens"`
	DeepSeekCached                             int `json:"prompt_cache_hit_tokens"`
	GeminiCLICached                            int `json:"cached"`
	CachedContentTokenCount, CachedInputTokens int
	AnthropicByLife                            writesByLife `json:"cache_creation"`
	PromptDetails                              usageDetails `json:"prompt_tokens_details"`
	InputDetails                               usageDetails `json:"input_tokens_details"`
	LangChainInput                             usageDetails `json:"input_token_details"`
	CompletionDetails                          usageDetails `json:"completion_tokens_details"`
	OutputDetails                              usageDetails `json:"output_tokens_details"`
	LangChainOutput                            usageDetails `json:"output_token_details"`

	// These are counted apart, by Anthropic, Bedrock, Langfuse and Gemini.
	AnthropicRead                               int `json:"cache_read_input_tokens"`
	AnthropicWritten                            int `json:"cache_creation_input_tokens"`
	CacheReadInputTokens, CacheWriteInputTokens int
	LangfuseCached                              int `json:"input_cached_tokens"`
	LangfuseRead                                int `json:"input_cache_read"`
	LangfuseWritten                             int `json:"input_cache_creation"`
	LangfuseReasoning                           int `json:"output_reasoning"`
	LangfuseReasoningTokens                     int `json:"output_reasoning_tokens"`
	Thoughts, ThoughtsTokenCount                int
}

func (u *recordedUsage) UnmarshalJSON(data []byte) error {
	var r usageFields
	_ = json.Unmarshal(data, &r) // a field of another type stays 0
	readApart := cmp.Or(r.AnthropicRead, r.CacheReadInputTokens, r.LangfuseCached, r.LangfuseRead)
	writtenApart := cmp.Or(r.AnthropicWritten, r.CacheWriteInputTokens, r.LangfuseWritten)
	reasoningApart := cmp.Or(r.Thoughts, r.ThoughtsTokenCount, r.LangfuseReasoning, r.LangfuseReasoningTokens)
	*u = recordedUsage{
		// LiteLLM repeats Anthropic's counts beside a prompt_tokens that includes them.
		InputTokens: cmp.Or(r.Prompt,
			cmp.Or(r.SnakeIn, r.InputTokens, r.PromptTokens, r.PromptTokenCount, r.Input)+readApart+writtenApart),
		OutputTokens:      cmp.Or(r.SnakeOut, r.Completion, r.OutputTokens, r.CompletionTokens, r.CandidatesTokenCount, r.Output) + reasoningApart,
		CachedTokens:      cmp.Or(readApart, r.CodexCached, r.DeepSeekCached, r.GeminiCLICached, r.CachedContentTokenCount, r.CachedInputTokens),
		WrittenTokens:     writtenApart,
		LongWrittenTokens: cmp.Or(r.OwnLongWritten, r.AnthropicByLife.OneHour),
		ReasoningTokens:   cmp.Or(reasoningApart, r.CodexReasoning),
	}
	for _, d := range []usageDetails{
		r.usageDetails, r.PromptDetails, r.InputDetails, r.LangChainInput, r.CompletionDetails, r.OutputDetails, r.LangChainOutput,
	} {
		u.CachedTokens = cmp.Or(u.CachedTokens, d.Cached, d.CacheRead)
		u.WrittenTokens = cmp.Or(u.WrittenTokens, d.Written, d.CacheCreation, d.LiteLLMWrites)
		u.LongWrittenTokens = cmp.Or(u.LongWrittenTokens, d.OneHour, d.LiteLLMByLife.OneHour)
		u.ReasoningTokens = cmp.Or(u.ReasoningTokens, d.Reasoning, d.Thinking, d.ShortReasoning)
	}
	// Some providers count reasoning only in the total.
	if u.InputTokens > 0 {
		u.OutputTokens = max(u.OutputTokens, r.Total-u.InputTokens)
	}
	for _, iteration := range r.Iterations {
		var kind struct{ Type string }
		if json.Unmarshal(iteration, &kind) == nil && kind.Type == "compaction" {
			*u = recordedUsage(memory.Usage(*u).Plus(ReadUsage(iteration)))
		}
	}
	return nil
}

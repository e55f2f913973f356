package transcript

import (
	"cmp"
	"encoding/json"

	"memplay/memory"
)

// recordedUsage is a provider's count of one request, in any program's spelling. What cannot be read is left out.
type recordedUsage memory.Usage

func (u *recordedUsage) UnmarshalJSON(data []byte) error {
	type details struct {
		Cached    int `json:"cached_tokens"`
		CacheRead int `json:"cache_read"`
		Written   int `json:"cache_write_tokens"`
		Reasoning int `json:"reasoning_tokens"`
		Thinking  int `json:"thinking_tokens"`
	}
	var r struct {
		SnakeIn                                int `json:"input_tokens"`
		SnakeOut                               int `json:"output_tokens"`
		CachedTokens                           int `json:"cached_tokens"`
		WrittenTokens                          int `json:"cache_write_tokens"`
		ReasoningTokens                        int `json:"reasoning_tokens"`
		Input, Output, Cached, Thoughts        int
		InputTokens, OutputTokens              int
		PromptTokens, CompletionTokens         int
		PromptTokenCount, CandidatesTokenCount int
		Prompt                                 int     `json:"prompt_tokens"`
		Completion                             int     `json:"completion_tokens"`
		CodexCached                            int     `json:"cached_input_tokens"`
		AnthropicRead                          int     `json:"cache_read_input_tokens"`
		AnthropicWritten                       int     `json:"cache_creation_input_tokens"`
		PromptDetails                          details `json:"prompt_tokens_details"`
		InputDetails                           details `json:"input_tokens_details"`
		LangChainDetails                       details `json:"input_token_details"`
		CompletionDetails                      details `json:"completion_tokens_details"`
		OutputDetails                          details `json:"output_tokens_details"`
	}
	_ = json.Unmarshal(data, &r) // a field of another type stays 0
	// Anthropic counts its cache apart from the input, and Gemini its thoughts apart from the output.
	*u = recordedUsage{
		InputTokens: cmp.Or(r.SnakeIn, r.Prompt, r.InputTokens, r.PromptTokens, r.PromptTokenCount, r.Input) +
			r.AnthropicRead + r.AnthropicWritten,
		OutputTokens: cmp.Or(r.SnakeOut, r.Completion, r.OutputTokens, r.CompletionTokens, r.CandidatesTokenCount, r.Output) +
			r.Thoughts,
		CachedTokens: cmp.Or(r.CachedTokens, r.AnthropicRead, r.CodexCached, r.Cached,
			r.PromptDetails.Cached, r.InputDetails.Cached, r.LangChainDetails.CacheRead),
		WrittenTokens: cmp.Or(r.WrittenTokens, r.AnthropicWritten, r.PromptDetails.Written, r.InputDetails.Written),
		ReasoningTokens: cmp.Or(r.ReasoningTokens, r.Thoughts,
			r.CompletionDetails.Reasoning, r.OutputDetails.Reasoning, r.OutputDetails.Thinking),
	}
	return nil
}

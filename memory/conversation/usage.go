package conversation

// Usage is the provider's own count for a call, or zero if it gave none.
// The input includes what was read from the provider's cache and what was written to it, and the output includes the reasoning.
type Usage struct {
	InputTokens   int `json:"input_tokens"`
	OutputTokens  int `json:"output_tokens"`
	CachedTokens  int `json:"cached_tokens,omitempty"`
	WrittenTokens int `json:"cache_write_tokens,omitempty"`
	// LongWrittenTokens are those of WrittenTokens that were written to last an hour, which costs more.
	LongWrittenTokens int `json:"cache_write_1h_tokens,omitempty"`
	ReasoningTokens   int `json:"reasoning_tokens,omitempty"`
}

// Plus is the usage of two calls together.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		InputTokens: u.InputTokens + other.InputTokens, OutputTokens: u.OutputTokens + other.OutputTokens,
		CachedTokens: u.CachedTokens + other.CachedTokens, WrittenTokens: u.WrittenTokens + other.WrittenTokens,
		LongWrittenTokens: u.LongWrittenTokens + other.LongWrittenTokens, ReasoningTokens: u.ReasoningTokens + other.ReasoningTokens,
	}
}

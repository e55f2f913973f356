package model

import (
	"bytes"
	"encoding/json"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
)

// Request is anything that can be sent to a chat model.
type Request interface {
	Messages() []memory.ChatMessage
	Sampling() memory.Sampling
}

// dialect is how one endpoint wants a request written.
type dialect struct {
	model            string
	topK             bool // takes top_k, which others refuse or ignore
	completionTokens bool // wants max_completion_tokens for max_tokens
	reasoning        bool // refuses all sampling parameters, and stop sequences
	keepMiddle       bool // must be told not to cut the middle out of a long prompt
}

// requestBody stands in for go-openai's, which can send neither a temperature of 0 nor top_k.
type requestBody struct {
	Model               string               `json:"model"`
	Messages            []memory.ChatMessage `json:"messages"`
	MaxTokens           int                  `json:"max_tokens,omitempty"`
	MaxCompletionTokens int                  `json:"max_completion_tokens,omitempty"`
	Temperature         *float64             `json:"temperature,omitempty"`
	TopP                *float64             `json:"top_p,omitempty"`
	TopK                *int                 `json:"top_k,omitempty"`
	Stop                []string             `json:"stop,omitempty"`
	Plugins             []plugin             `json:"plugins,omitempty"`
	Stream              bool                 `json:"stream"`
	StreamOptions       openai.StreamOptions `json:"stream_options"`
}

type plugin struct {
	ID      string `json:"id"`
	Enabled bool   `json:"enabled"`
}

func (d dialect) body(r Request) []byte {
	sampling := r.Sampling()
	body := requestBody{Model: d.model, Messages: r.Messages(), Stream: true, StreamOptions: openai.StreamOptions{IncludeUsage: true}}
	if d.completionTokens {
		body.MaxCompletionTokens = sampling.MaxTokens
	} else {
		body.MaxTokens = sampling.MaxTokens
	}
	if !d.reasoning {
		body.Temperature, body.TopP, body.Stop = sampling.Temperature.Pointer(), sampling.TopP.Pointer(), sampling.Stop
	}
	if d.topK {
		body.TopK = sampling.TopK.Pointer()
	}
	if d.keepMiddle {
		body.Plugins = []plugin{{ID: "context-compression"}}
	}
	return indented(body)
}

func indented(body any) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	_ = enc.Encode(body) // strings and checked numbers always encode
	return out.Bytes()
}

var samplingNames = []string{"temperature", "top-p", "top-k"}

func (d dialect) ignored() []string {
	switch {
	case d.reasoning:
		return samplingNames
	case !d.topK:
		return []string{"top-k"}
	}
	return nil
}

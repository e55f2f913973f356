package model

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
	"memplay/memory/conversation"
)

// Request is anything that can be sent to a chat model.
type Request interface {
	Messages() []conversation.ChatMessage
	// Tools is the JSON list of schemas that goes with them, or is empty.
	Tools() string
	Sampling() memory.Sampling
}

// chatDialect is how one endpoint wants a request written.
type chatDialect struct {
	model            string
	topK             bool  // takes top_k, which others refuse or ignore
	completionTokens bool  // wants max_completion_tokens for max_tokens
	noStop           bool  // refuses stop sequences
	noSampling       bool  // refuses or ignores the temperature, top-p and top-k
	effort           bool  // reasons, and can be asked to do less of it
	toolsAsText      bool  // cannot be told to leave its tools alone, or may take none
	signsCalls       bool  // refuses a call in the current turn that has no signature of its thoughts
	toolRefusals     int32 // how often it has refused tools beside its reasoning
	keepMiddle       bool  // must be told not to cut the middle out of a long prompt
}

// additions are the fields of a request that go-openai cannot send. It has no top_k or plugins, it leaves out a temperature
// or top_p of 0, and it refuses max_tokens for any model whose name starts like one of OpenAI's, such as a local o1-llama.
type additions struct {
	MaxTokens   int          `json:"max_tokens,omitempty"`
	Temperature *float64     `json:"temperature,omitempty"`
	TopP        *float64     `json:"top_p,omitempty"`
	TopK        *int         `json:"top_k,omitempty"`
	Tools       []openAITool `json:"tools,omitempty"` // as they were recorded, which its type would not keep
	Plugins     []plugin     `json:"plugins,omitempty"`

	signsCalls bool
}

type plugin struct {
	ID      string `json:"id"`
	Enabled bool   `json:"enabled"`
}

func (d chatDialect) request(r Request) (request openai.ChatCompletionRequest, extra additions) {
	request = openai.ChatCompletionRequest{Model: d.model, Stream: true, StreamOptions: &openai.StreamOptions{IncludeUsage: true}}
	messages, tools, sampling := conversation.UnpairedToolsAsText(r.Messages()), r.Tools(), r.Sampling()
	way := d.wayWithTools(r)
	if way == asText {
		messages, tools = messagesWithoutTools(r), ""
	}
	for _, m := range messages {
		request.Messages = append(request.Messages, openAIMessage(m))
	}
	// We can run none of the recorded tools, so the model is shown them and asked for text.
	extra.Tools = asOpenAITools(tools)
	if len(extra.Tools) > 0 && !sampling.MayCallTools {
		request.ToolChoice = "none"
	}
	if d.completionTokens {
		request.MaxCompletionTokens = sampling.MaxTokens
	} else {
		extra.MaxTokens = sampling.MaxTokens
	}
	if !d.noStop {
		request.Stop = sampling.Stop
	}
	if !d.noSampling {
		extra.Temperature, extra.TopP = sampling.Temperature.Pointer(), sampling.TopP.Pointer()
	}
	if !d.noSampling && d.topK {
		extra.TopK = sampling.TopK.Pointer()
	}
	if d.effort && sampling.LowEffort {
		request.ReasoningEffort = "low"
	}
	if way == withoutReasoning {
		request.ReasoningEffort = "none"
	}
	extra.signsCalls = d.signsCalls
	if sampling.Schema != "" {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: json.RawMessage(sampling.Schema), Strict: true},
		}
	}
	if d.keepMiddle {
		extra.Plugins = []plugin{{ID: "context-compression"}}
	}
	return request, extra
}

// body is the JSON that a call sends.
func (d chatDialect) body(r Request) []byte {
	request, extra := d.request(r)
	written, _ := json.Marshal(request) // as go-openai does; strings and checked numbers always encode
	return extra.addTo(written)
}

// unescapeHTML undoes the escapes with which encoding/json hides <, > and &. The first pair steps over an escaped backslash.
var unescapeHTML = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// addTo puts the additions at the end of the object that go-openai wrote, and lays it out for people, since the page shows it.
func (a additions) addTo(object []byte) []byte {
	text := string(object)
	if a.signsCalls {
		text = strings.ReplaceAll(text, startOfCalls, startOfCalls+standInSignature)
	}
	if fields, _ := json.Marshal(a); string(fields) != "{}" {
		text = strings.TrimSuffix(text, "}") + "," + string(fields[1:])
	}
	return indented(json.RawMessage(unescapeHTML.Replace(text)))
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

func (d chatDialect) ignored() []string {
	switch {
	case d.noSampling:
		return samplingNames
	case !d.topK:
		return []string{"top-k"}
	}
	return nil
}

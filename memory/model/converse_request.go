package model

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"memplay/memory"
	"memplay/memory/conversation"
)

// converseDialect is how one family of models on Bedrock wants a request written.
type converseDialect struct {
	model      string
	claude     bool // refuses temperature and topP together
	noSampling bool // refuses all sampling parameters
	nova       bool // wants top-k under a name of its own
	llama      bool // refuses top-k and stop sequences
}

// newConverseDialect finds the family in a model's ID, an inference profile's, or the ARN of either.
func newConverseDialect(model string) converseDialect {
	return converseDialect{
		model:      model,
		claude:     strings.Contains(model, "anthropic.claude"),
		noSampling: takesNoSampling.MatchString(model),
		nova:       strings.Contains(model, "amazon.nova"),
		llama:      strings.Contains(model, "meta.llama"),
	}
}

// converseRequest is the JSON that the SDK makes of its input, and does not reveal.
type converseRequest struct {
	System    []textBlock       `json:"system,omitempty"`
	Messages  []converseMessage `json:"messages"`
	Inference inferenceConfig   `json:"inferenceConfig"`
	Extra     map[string]any    `json:"additionalModelRequestFields,omitempty"`
}

type converseMessage struct {
	Role    conversation.Role `json:"role"`
	Content []textBlock       `json:"content"`
}

type textBlock struct {
	Text string `json:"text"`
}

type inferenceConfig struct {
	MaxTokens     *int32   `json:"maxTokens,omitempty"`
	Temperature   *float32 `json:"temperature,omitempty"`
	TopP          *float32 `json:"topP,omitempty"`
	StopSequences []string `json:"stopSequences,omitempty"`
}

func (d converseDialect) body(r Request) []byte { return indented(d.request(r)) }

func (d converseDialect) request(r Request) converseRequest {
	out := converseRequest{Messages: []converseMessage{}}
	for _, m := range messagesWithoutTools(r) {
		if m.Role != conversation.System {
			out.Messages = append(out.Messages, converseMessage{Role: m.Role, Content: []textBlock{{Text: m.Content}}})
		} else if !blank(m.Content) {
			out.System = append(out.System, textBlock{Text: m.Content})
		}
	}

	s := r.Sampling()
	if s.MaxTokens > 0 {
		out.Inference.MaxTokens = aws.Int32(int32(s.MaxTokens))
	}
	if stops := stopSequences(s); len(stops) > 0 && !d.llama {
		out.Inference.StopSequences = stops
	}
	if d.noSampling {
		return out
	}
	if s.Temperature.Set {
		out.Inference.Temperature = aws.Float32(float32(s.Temperature.Value))
	}
	if s.TopP.Set && (!d.claude || !s.Temperature.Set) {
		out.Inference.TopP = aws.Float32(float32(s.TopP.Value))
	}
	switch {
	case !s.TopK.Set || d.llama:
	case d.nova:
		out.Extra = map[string]any{"inferenceConfig": map[string]int{"topK": s.TopK.Value}}
	default:
		out.Extra = map[string]any{"top_k": s.TopK.Value}
	}
	return out
}

func (d converseDialect) ignored() []string {
	switch {
	case d.noSampling:
		return samplingNames
	case d.claude:
		return []string{"top-p when a temperature is set"}
	case d.llama:
		return []string{"top-k"}
	}
	return nil
}

func (r converseRequest) input(model string) *bedrockruntime.ConverseStreamInput {
	c := r.Inference
	in := &bedrockruntime.ConverseStreamInput{
		ModelId: &model,
		InferenceConfig: &types.InferenceConfiguration{
			MaxTokens:     c.MaxTokens,
			Temperature:   c.Temperature,
			TopP:          c.TopP,
			StopSequences: c.StopSequences,
		},
	}
	for _, block := range r.System {
		in.System = append(in.System, &types.SystemContentBlockMemberText{Value: block.Text})
	}
	for _, m := range r.Messages {
		text := &types.ContentBlockMemberText{Value: m.Content[0].Text}
		in.Messages = append(in.Messages, types.Message{Role: types.ConversationRole(m.Role), Content: []types.ContentBlock{text}})
	}
	if r.Extra != nil {
		in.AdditionalModelRequestFields = document.NewLazyDocument(r.Extra)
	}
	return in
}

// stopSequences leaves out the blank ones, which Bedrock refuses as it does any blank text.
func stopSequences(s memory.Sampling) []string { return slices.DeleteFunc(slices.Clone(s.Stop), blank) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

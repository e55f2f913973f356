package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/bits"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/sashabaranov/go-openai"

	"memplay/memory"
	"memplay/memory/conversation"
)

const ollamaName = "ollama"

// ollamaModel uses Ollama's own API. Its OpenAI-style one takes no context size, so it silently cuts a long prompt,
// and it replaces the model's own temperature and top-p with 1.
type ollamaModel struct {
	// openAIModel takes over behind a gateway that passes on only the OpenAI-style API.
	*openAIModel

	mu    sync.Mutex
	known ollamaState
}

type ollamaState struct {
	// asked is true once the server has been asked about the model, and behindGateway if it had no such route.
	asked, behindGateway bool
	// mostContext is what the model can read or the operator allows, and usedContext the most that has worked. Either may be 0.
	mostContext, usedContext int
}

// newOllamaModel takes Ollama's own variable for the size of the context as the most that may be asked for.
func newOllamaModel(openAIStyle *openAIModel, config Config) *ollamaModel {
	allowed, _ := strconv.Atoi(config.get("OLLAMA_CONTEXT_LENGTH")) // Ollama too ignores a value that is no number
	return &ollamaModel{openAIModel: openAIStyle, known: ollamaState{mostContext: max(0, allowed)}}
}

func (m *ollamaModel) state() ollamaState {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.known
}

func (m *ollamaModel) contextSize() int { return m.state().mostContext }

// ollamaDescription is the answer of /api/show.
type ollamaDescription struct {
	Capabilities []string
	// The keys start with the name of the model's architecture, and the values are of every type.
	Info map[string]json.RawMessage `json:"model_info"`
}

func (d ollamaDescription) contextSize() (size int) {
	var architecture string
	_ = json.Unmarshal(d.Info["general.architecture"], &architecture) // without either key, the size stays unknown
	_ = json.Unmarshal(d.Info[architecture+".context_length"], &size)
	return size
}

func ollamaRequestAbout(server *openAIModel, path, model string) plainRequest {
	return plainRequest{url: server.besideV1(path), body: indented(struct {
		Model string `json:"model"`
	}{Model: model})}
}

// askAboutModel learns the model's context size, before the first call.
func (m *ollamaModel) askAboutModel(ctx context.Context) (*httpAttempt, error) {
	description, attempt, err := fetch[ollamaDescription](ctx, m.openAIModel, ollamaRequestAbout(m.openAIModel, "/api/show", m.model))
	behindGateway := lacksOllamaRoute(attempt.fault, m.model)
	if err != nil && !behindGateway {
		attempt.written.Store(false) // no prompt was sent, so none is charged
		return attempt, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known.asked, m.known.behindGateway = true, behindGateway
	if size := description.contextSize(); size > 0 {
		m.known.mostContext = min(size, cmp.Or(m.known.mostContext, size))
	}
	return attempt, nil
}

// lacksOllamaRoute tells another server's answer from Ollama's own 404, which names the model.
func lacksOllamaRoute(fault error, model string) bool {
	refused, ok := errors.AsType[*refusal](fault)
	if !ok {
		return errors.Is(fault, errUnreadable)
	}
	missesModel := refused.status == http.StatusNotFound && strings.Contains(errorMessage(refused.body), model)
	return !missesModel && !refused.transient()
}

// ollamaChunk is one line of /api/chat's answer. The model's reasoning comes in a field that is not read.
type ollamaChunk struct {
	Message      ollamaMessage
	Done         bool
	DoneReason   openai.FinishReason `json:"done_reason"`
	InputTokens  int                 `json:"prompt_eval_count"`
	OutputTokens int                 `json:"eval_count"`
}

func (m *ollamaModel) complete(ctx context.Context, r Request, progress func(string)) (memory.Completion, *httpAttempt, error) {
	if !m.state().asked {
		if attempt, err := m.askAboutModel(ctx); err != nil {
			return memory.Completion{}, attempt, err
		}
	}
	if m.state().behindGateway {
		return m.openAIModel.complete(ctx, r, progress)
	}
	request := m.chatRequest(r)
	var reply streamedReply
	attempt, err := m.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		body, err := m.open(ctx, attempt, plainRequest{url: m.besideV1("/api/chat"), body: indented(request)})
		if err != nil {
			return err
		}
		defer body.Close()
		return readJSONLines(body, func(chunk ollamaChunk) (isLast bool) {
			reply.text.WriteString(chunk.Message.Content)
			reply.calls.add(chunk.Message.openAICalls())
			reply.finish, reply.usage = chunk.DoneReason, conversation.Usage{InputTokens: chunk.InputTokens, OutputTokens: chunk.OutputTokens}
			text := reply.completion().Text
			attempt.noteAnswer(text)
			progress(text)
			return chunk.Done || reply.text.Len()+reply.calls.size > memory.MaxText
		})
	})
	if err == nil { // a size that Ollama had no memory for must not be asked of it for every later prompt
		m.noteContextUsed(request.Options.Context)
	}
	return reply.completion(), attempt, err
}

func (m *ollamaModel) noteContextUsed(size int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known.usedContext = max(m.known.usedContext, size)
}

type ollamaChatRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages"`
	Tools    []openAITool    `json:"tools,omitempty"`
	Think    *bool           `json:"think,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Options  ollamaOptions   `json:"options"`
}

type ollamaOptions struct {
	Context     int      `json:"num_ctx"`
	MaxTokens   int      `json:"num_predict,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty"`
	TopK        *int     `json:"top_k,omitempty"`
	Stop        []string `json:"stop,omitempty"`
}

func (m *ollamaModel) chatRequest(r Request) ollamaChatRequest {
	s := r.Sampling()
	request := ollamaChatRequest{Model: m.model, Format: json.RawMessage(s.Schema), Options: ollamaOptions{
		Context: m.state().contextFor(r), MaxTokens: s.MaxTokens, Stop: s.Stop,
		Temperature: s.Temperature.Pointer(), TopP: s.TopP.Pointer(), TopK: s.TopK.Pointer(),
	}}
	messages := messagesWithoutTools(r)
	if s.MayCallTools {
		messages, request.Tools = r.Messages(), asOpenAITools(r.Tools())
	}
	for _, message := range messages {
		request.Messages = append(request.Messages, asOllamaMessage(message))
	}
	if s.LowEffort {
		request.Think = new(false)
	}
	return request
}

// leastOllamaContext is Ollama's own smallest default. It is also the most room that is set aside for an answer.
const leastOllamaContext = 4096

// contextFor fits a request, with a half to spare for a vocabulary that is poorer than ours.
// Ollama loads the model again whenever the size changes, so the size is a power of two and never shrinks.
func (s ollamaState) contextFor(r Request) int {
	needed := inputTokens(r)*3/2 + min(r.Sampling().MaxTokens, leastOllamaContext)
	size := max(leastOllamaContext, 1<<bits.Len(uint(needed)), s.usedContext)
	return min(size, cmp.Or(s.mostContext, size))
}

func (m *ollamaModel) body(r Request) []byte {
	if m.state().behindGateway {
		return m.openAIModel.body(r)
	}
	return indented(m.chatRequest(r))
}

func (m *ollamaModel) ignored() []string {
	if m.state().behindGateway {
		return append(m.openAIModel.ignored(), "the size of the context")
	}
	return nil
}

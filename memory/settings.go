package memory

import (
	"encoding/json"
	"strings"

	"memplay/memory/text/tokens"
)

// Builtin is the spec of the offline model.
const Builtin = "builtin"

// Format is the shape in which a prompt travels.
type Format string

// Role messages, or one Human/AI transcript inside a single user message.
const (
	FormatChat Format = "chat"
	FormatText Format = "text"
)

// Evict is the unit in which a token window drops its oldest content.
type Evict string

// Single messages, or a user message together with its reply.
const (
	EvictMessage  Evict = "message"
	EvictExchange Evict = "exchange"
)

// Settings is everything that a user can change about a chat. Fields describes each one.
type Settings struct {
	Strategy     string          `json:"strategy"`
	Limit        int             `json:"limit"`
	K            int             `json:"k"`
	SummaryLimit int             `json:"summary_limit"`
	Evict        Evict           `json:"evict"`
	PruneTo      int             `json:"prune_to"`
	ResetEvery   int             `json:"reset_every"`
	Format       Format          `json:"format"`
	Encoding     tokens.Encoding `json:"encoding"`
	Counting     Counting        `json:"counting"`

	// Preset names the row of Presets that the settings started from, or is empty.
	Preset string `json:"preset"`
	Rules
	Clearing
	// ToolSchemas is the JSON list of the tools on offer, or empty.
	ToolSchemas string `json:"tool_schemas,omitempty"`

	Recall    int       `json:"recall"`
	Embedder  string    `json:"embedder"`
	Retrieval Retrieval `json:"retrieval"`
	Entities  bool      `json:"entities"`
	NoteLimit int       `json:"note_limit"`

	Agent        bool              `json:"agent"`
	Model        string            `json:"model"`
	Instructions string            `json:"instructions"`
	MaxReply     int               `json:"max_reply"`
	Temperature  Optional[float64] `json:"temperature"`
	TopP         Optional[float64] `json:"top_p"`
	TopK         Optional[int]     `json:"top_k"`

	Summarizer         string            `json:"summarizer"`
	SummaryPrompt      string            `json:"summary_prompt"`
	SummaryTemperature Optional[float64] `json:"summary_temperature"`
	SummaryTopP        Optional[float64] `json:"summary_top_p"`
	SummaryTopK        Optional[int]     `json:"summary_top_k"`

	Pricing
}

// Layers is the table that prompts, buttons, flags and the lab read. It stands here because each layer has a switch in Settings.
var Layers = []*Layer{&recallLayer, &notesLayer}

// DefaultSettings returns the settings of a new chat on the built-in model.
func DefaultSettings() Settings {
	return Settings{
		Strategy:      summaryBuffer.Name,
		Limit:         180,
		K:             3,
		SummaryLimit:  256,
		Evict:         EvictMessage,
		PruneTo:       100,
		Format:        FormatChat,
		Counting:      CountChat,
		Rules:         defaultRules,
		Clearing:      defaultClearing,
		Retrieval:     Fused,
		NoteLimit:     96,
		Model:         Builtin,
		Instructions:  "You are a helpful assistant. Keep your answers short. If the conversation does not tell you something, say so.",
		MaxReply:      1024,
		SummaryPrompt: defaultSummaryPrompt,
		Pricing:       defaultPricing,
	}
}

// resolved fills in the settings that follow the model when they are empty.
func (s Settings) resolved() *Settings {
	s.fillNewerSettings()
	if s.Strategy == AsRecorded {
		s = s.Recorded()
	}
	if s.Encoding == "" {
		s.Encoding, _ = s.modelEncoding()
	}
	if s.Summarizer == "" {
		s.Summarizer = s.Model
	}
	return &s
}

// fillNewerSettings gives defaults to the settings that the first release lacked, in a value that it stored or a program built for it.
func (s *Settings) fillNewerSettings() {
	if s.Rules == (Rules{}) {
		s.Rules = defaultRules
	}
	if s.Clearing == (Clearing{}) {
		s.Clearing = defaultClearing
	}
}

// modelEncoding looks up the model's name without its provider and vendor prefixes.
func (s *Settings) modelEncoding() (tokens.Encoding, bool) {
	_, name, _ := strings.Cut(s.Model, ":")
	return tokens.ForModel(strings.TrimPrefix(name, "openai/"))
}

// Estimated reports whether the model counts with another vocabulary than ours.
func (s *Settings) Estimated() bool {
	enc, known := s.modelEncoding()
	return s.Model != Builtin && (!known || enc != s.Encoding)
}

// Embeds reports whether recall, if it is on, uses an embedder.
func (s *Settings) Embeds() bool { return s.Embedder != "" && s.Retrieval != ByKeywords }

// Sampling holds the parameters of one model call.
type Sampling struct {
	MaxTokens   int
	Temperature Optional[float64]
	TopP        Optional[float64]
	TopK        Optional[int]
	Stop        []string
	// LowEffort asks a model that reasons to do little of it. It is no part of a cached answer's key.
	LowEffort bool `json:"-"`
	// Schema is the JSON schema that a server with structured output holds the answer to, or is empty. Only replies have one.
	Schema string `json:"-"`
	// MayCallTools lets the model answer with calls to the request's tools. We never run them.
	MayCallTools bool `json:"-"`
}

// Optional is a number that may be left to the provider. In JSON that is null.
type Optional[T int | float64] struct {
	Value T
	Set   bool
}

// Pointer returns the value, or nil if it is not set.
func (o Optional[T]) Pointer() *T {
	if !o.Set {
		return nil
	}
	return &o.Value
}

// MarshalJSON writes the number or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) { return json.Marshal(o.Pointer()) }

// UnmarshalJSON reads a number or null.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	*o = Optional[T]{Set: string(data) != "null"}
	return json.Unmarshal(data, &o.Value)
}

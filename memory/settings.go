package memory

import (
	"cmp"
	"strings"

	"memplay/memory/conversation"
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

// Settings is everything that a user can change about a chat. Package policy describes each one.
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

	// Own has the settings that only one step reads, which therefore need no field here.
	Own OwnSettings `json:"-"`
}

// AsRecorded names the strategy that sends what a recorded application sent: the prompts that the watcher saw, or the history
// as a log shows it to have been shortened.
const AsRecorded = "recorded"

// IsRecorded reports whether the strategy is AsRecorded.
func (s Settings) IsRecorded() bool { return s.Strategy == AsRecorded }

// AsCommand names the strategy that sends what the user's own Command answers.
const AsCommand = "command"

// IsCommand reports whether the strategy is AsCommand.
func (s Settings) IsCommand() bool { return s.Strategy == AsCommand }

// IsVerbatim reports whether the prompts are the user's own, to which no step of ours may add.
func (s Settings) IsVerbatim() bool { return s.IsRecorded() || s.IsCommand() }

// Setup is the instructions and the tools.
func (s Settings) Setup() conversation.Setup {
	return conversation.Setup{Instructions: s.Instructions, Tools: s.ToolSchemas}
}

// MenuChoice is the name of the preset, or else of the strategy.
func (s Settings) MenuChoice() string { return cmp.Or(s.Preset, s.Strategy) }

// HasInstructions reports whether they are more than white space.
func (s *Settings) HasInstructions() bool { return strings.TrimSpace(s.Instructions) != "" }

// Resolved fills in the settings that follow the model when they are empty.
func (s Settings) Resolved() *Settings {
	if s.Encoding == "" {
		s.Encoding, _ = s.modelEncoding()
	}
	s.Summarizer = cmp.Or(s.Summarizer, s.Model)
	return &s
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

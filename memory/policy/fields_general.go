package policy

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// These settings belong to no one step.

// StrategyField takes AllStrategies, and has as its choices only those that are always on offer.
var StrategyField = func() *Field {
	f := Field{
		Name: "strategy", Label: "Strategy", Help: "What the next prompt holds",
		Control: OneOf, Default: "summary-buffer", Group: InToolbar, Affects: OnWindow,
	}
	for _, s := range Strategies {
		f.Choices = append(f.Choices, Choice{Value: s.Name, Label: s.Label})
	}
	return storedAt(f, func(s *memory.Settings) *string { return &s.Strategy }, asText[string], func(text string) (string, error) {
		if slices.Contains([]string{memory.AsRecorded, RecordedCutsName, memory.AsCommand}, text) {
			return text, nil
		}
		return text, f.checkChoice(text)
	})
}()

// PresetField names the preset that some settings started from.
var PresetField = oneOf(Field{
	Name: "preset", Label: "Preset", Help: "Start from the memory policy of a library; other settings beside it win",
	Choices: presetChoices(), Group: InToolbar, Affects: OnWindow,
}, func(s *memory.Settings) *string { return &s.Preset })

var promptFields = []*Field{
	whole(Field{
		Name: "reset_every", Label: "Reset every", Help: "Empty the memory after every so many turns; 0 is never",
		Max: 10_000, Unit: Turns, Group: WindowGroup, Affects: OnWindow | OnWriting,
	}, func(s *memory.Settings) *int { return &s.ResetEvery }),
	oneOf(Field{
		Name: "format", Label: "Prompt format", Help: "How the prompt travels to the model", Group: PromptGroup, Affects: OnReply | OnSizes,
		Choices: []Choice{{Value: string(memory.FormatChat), Label: "Chat messages"}, {Value: string(memory.FormatText), Label: "One text transcript"}},
	}, func(s *memory.Settings) *memory.Format { return &s.Format }),
	oneOf(Field{
		Name: "encoding", Label: "Encoding", Help: "The tiktoken vocabulary; by default the model's, else o200k_base",
		Choices: encodingChoices(), Group: PromptGroup, Affects: OnWindow | OnWriting,
	}, func(s *memory.Settings) *tokens.Encoding { return &s.Encoding }),
	oneOf(Field{
		Name: "counting", Label: "Counting", Help: "What a message adds to the size of the window", Group: PromptGroup, Affects: OnWindow,
		Choices: []Choice{
			{Value: string(memory.CountChat), Label: "Chat: content + 4"},
			{Value: string(memory.CountChat0301), Label: "Chat of 2023: content + 5"},
			{Value: string(memory.CountPlain), Label: "Plain: label and content"},
			{Value: string(memory.CountEstimate), Label: "LangChain: characters / 4"},
			{Value: string(memory.CountContent), Label: "LlamaIndex: content only"},
		},
	}, func(s *memory.Settings) *memory.Counting { return &s.Counting }),
}

func encodingChoices() []Choice {
	choices := []Choice{{Value: "", Label: "By model"}}
	for _, enc := range tokens.Encodings {
		choices = append(choices, Choice{Value: string(enc), Label: string(enc)})
	}
	return choices
}

// Agent has replies made by a loop that can search.
var Agent = onOff(Field{
	Name: "agent", Label: "Agent", Help: "Reply through a loop that can search", Group: InToolbar, Affects: OnReply,
}, func(s *memory.Settings) *bool { return &s.Agent })

// Model is the one that replies.
var Model = text(Field{
	Name: "model", Label: "Model", Help: "The model that replies", Control: ModelSpec, Default: memory.Builtin, Group: InToolbar, Affects: OnReply | OnPrice,
}, func(s *memory.Settings) *string { return &s.Model })

var modelFields = []*Field{
	Agent,
	Model,
	text(Field{
		Name: "instructions", Label: "Instructions", Help: "The system text that opens every prompt",
		Control: Text, Group: PromptGroup, Affects: OnReply,
		Default: "You are a helpful assistant. Keep your answers short. If the conversation does not tell you something, say so.",
	}, func(s *memory.Settings) *string { return &s.Instructions }),
	storedAt(Field{
		Name: "tool_schemas", Label: "Tool schemas", Help: "The tools on offer, as a JSON list, which every prompt includes",
		Control: Text, Group: ToolsGroup, Affects: OnReply,
	}, func(s *memory.Settings) *string { return &s.ToolSchemas }, asText[string], parseSchemas),
	whole(Field{
		Name: "max_reply", Label: "Longest reply", Help: "The most tokens in one reply",
		Default: "1024", Min: 1, Max: 200_000, Unit: Tokens, Group: RepliesGroup, Affects: OnReply,
	}, func(s *memory.Settings) *int { return &s.MaxReply }),
	optional(Field{
		Name: "temperature", Label: "Temperature", Help: "Randomness of replies",
		Control: Decimal, Max: 2, Group: RepliesGroup, Affects: OnReply,
	}, func(s *memory.Settings) *memory.Optional[float64] { return &s.Temperature }),
	optional(Field{
		Name: "top_p", Label: "Top-p", Help: "Probability mass that replies sample from",
		Control: Decimal, Max: 1, Group: RepliesGroup, Affects: OnReply,
	}, func(s *memory.Settings) *memory.Optional[float64] { return &s.TopP }),
	optional(Field{
		Name: "top_k", Label: "Top-k", Help: "Number of tokens that replies sample from",
		Control: Whole, Max: 1000, Group: RepliesGroup, Affects: OnReply,
	}, func(s *memory.Settings) *memory.Optional[int] { return &s.TopK }),

	text(Field{
		Name: "summarizer", Label: "Summariser", Help: "The model that writes the summary and the notes",
		Control: ModelSpec, Group: SummaryGroup, Affects: OnWindow | OnWriting,
	}, func(s *memory.Settings) *string { return &s.Summarizer }),
	text(Field{
		Name: "summary_prompt", Label: "Summary prompt",
		Help:    "What a real summariser is asked; {summary}, {new_lines}, {user_lines} and {max_words} are filled in",
		Control: Text, Default: defaultSummaryPrompt, Group: SummaryGroup, Affects: OnWindow, libraryOffers: whenever,
	}, func(s *memory.Settings) *string { return &s.SummaryPrompt }),
	optional(Field{
		Name: "summary_temperature", Label: "Temperature", Help: "Randomness of summaries",
		Control: Decimal, Max: 2, Group: SummaryGroup, Affects: OnWindow | OnWriting,
	}, func(s *memory.Settings) *memory.Optional[float64] { return &s.SummaryTemperature }),
	optional(Field{
		Name: "summary_top_p", Label: "Top-p", Help: "Probability mass that summaries sample from",
		Control: Decimal, Max: 1, Group: SummaryGroup, Affects: OnWindow | OnWriting,
	}, func(s *memory.Settings) *memory.Optional[float64] { return &s.SummaryTopP }),
	optional(Field{
		Name: "summary_top_k", Label: "Top-k", Help: "Number of tokens that summaries sample from",
		Control: Whole, Max: 1000, Group: SummaryGroup, Affects: OnWindow | OnWriting,
	}, func(s *memory.Settings) *memory.Optional[int] { return &s.SummaryTopK }),
}

func parseSchemas(text string) (string, error) {
	var compact bytes.Buffer
	text = strings.TrimSpace(text)
	if text != "" && (text[0] != '[' || !json.Valid([]byte(text))) {
		return "", memory.Invalid("must be a JSON list, or empty, not %q", prose.Excerpt(text, 40))
	}
	_ = json.Compact(&compact, []byte(text)) // it fails only on the empty text, which stays empty
	return parseText(compact.String())
}

package memory

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// Fields lists every setting. A name is the JSON key, and the flag with - for _.
var Fields = slices.Concat(windowFields, ruleFields, clearingFields, layerFields(), modelFields, pricingFields)

// windowFields are about the window, the summary's size and the way of counting.
var windowFields = []Field{
	strategyField(),
	oneOf(describe("preset", "Preset", OnWindow|OnSummary, "Start from the memory policy of a library; other settings beside it win"),
		func(s *Settings) *string { return &s.Preset }, presetChoices()...),
	describe("limit", "Token limit", OnWindow|OnRecall,
		"The most tokens that the recent window may hold, or that the vector strategy recalls").
		whole(0, 1_000_000, func(s *Settings) *int { return &s.Limit }),
	describe("k", "Exchanges (k)", OnWindow, "How many exchanges the recent window holds, or come before an inline summary").
		whole(0, 10_000, func(s *Settings) *int { return &s.K }),
	// Any one character fits in four tokens, so a summary cut to the cap is never empty.
	describe("summary_limit", "Summary cap", OnSummary, "The most tokens that the summary may hold").
		whole(4, 100_000, func(s *Settings) *int { return &s.SummaryLimit }),
	oneOf(describe("evict", "Evict", OnWindow, "What leaves a full window at a time"),
		func(s *Settings) *Evict { return &s.Evict },
		Choice{Value: string(EvictMessage), Label: "Single messages"}, Choice{Value: string(EvictExchange), Label: "Whole exchanges"}),
	describe("prune_to", "Prune to (%)", OnWindow, "How far a full window shrinks, as a percentage of the limit").
		whole(1, 100, func(s *Settings) *int { return &s.PruneTo }),
	describe("reset_every", "Reset every", OnWindow|OnSummary|OnRecall|OnNotes,
		"Empty the memory after every so many turns; 0 is never").
		whole(0, 10_000, func(s *Settings) *int { return &s.ResetEvery }),
	oneOf(describe("format", "Prompt format", OnReply, "How the prompt travels to the model"),
		func(s *Settings) *Format { return &s.Format },
		Choice{Value: string(FormatChat), Label: "Chat messages"}, Choice{Value: string(FormatText), Label: "One text transcript"}),
	oneOf(describe("encoding", "Encoding", OnWindow|OnSummary|OnRecall|OnNotes,
		"The tiktoken vocabulary; by default the model's, else o200k_base"),
		func(s *Settings) *tokens.Encoding { return &s.Encoding }, encodingChoices()...),
	oneOf(describe("counting", "Counting", OnWindow, "What a message adds to the size of the window"),
		func(s *Settings) *Counting { return &s.Counting },
		Choice{Value: string(CountChat), Label: "Chat: content + 4"},
		Choice{Value: string(CountChat0301), Label: "Chat of 2023: content + 5"},
		Choice{Value: string(CountPlain), Label: "Plain: label and content"},
		Choice{Value: string(CountEstimate), Label: "LangChain: characters / 4"},
		Choice{Value: string(CountContent), Label: "LlamaIndex: content only"}),
}

// modelFields are about the models.
var modelFields = []Field{
	describe("agent", "Agent", OnReply, "Reply through a loop that can search").
		onOff(func(s *Settings) *bool { return &s.Agent }),
	describe("model", "Model", OnReply, "The model that replies").
		text(ModelSpec, func(s *Settings) *string { return &s.Model }),
	describe("instructions", "Instructions", OnReply, "The system text that opens every prompt").
		text(Text, func(s *Settings) *string { return &s.Instructions }),
	toolSchemasField(),
	describe("max_reply", "Longest reply", OnReply, "The most tokens in one reply").
		whole(1, 200_000, func(s *Settings) *int { return &s.MaxReply }),
	optional(describe("temperature", "Temperature", OnReply, "Randomness of replies"),
		Decimal, 2, func(s *Settings) *Optional[float64] { return &s.Temperature }),
	optional(describe("top_p", "Top-p", OnReply, "Probability mass that replies sample from"),
		Decimal, 1, func(s *Settings) *Optional[float64] { return &s.TopP }),
	optional(describe("top_k", "Top-k", OnReply, "Number of tokens that replies sample from"),
		Whole, 1000, func(s *Settings) *Optional[int] { return &s.TopK }),

	describe("summarizer", "Summariser", OnSummary|OnNotes, "The model that writes the summary and the notes").
		text(ModelSpec, func(s *Settings) *string { return &s.Summarizer }),
	describe("summary_prompt", "Summary prompt", OnSummary,
		"What a real summariser is asked; {summary}, {new_lines}, {user_lines} and {max_words} are filled in").
		text(Text, func(s *Settings) *string { return &s.SummaryPrompt }),
	optional(describe("summary_temperature", "Temperature", OnSummary|OnNotes, "Randomness of summaries"),
		Decimal, 2, func(s *Settings) *Optional[float64] { return &s.SummaryTemperature }),
	optional(describe("summary_top_p", "Top-p", OnSummary|OnNotes, "Probability mass that summaries sample from"),
		Decimal, 1, func(s *Settings) *Optional[float64] { return &s.SummaryTopP }),
	optional(describe("summary_top_k", "Top-k", OnSummary|OnNotes, "Number of tokens that summaries sample from"),
		Whole, 1000, func(s *Settings) *Optional[int] { return &s.SummaryTopK }),
}

// FieldNamed looks a setting up by its JSON key.
func FieldNamed(name string) (Field, bool) {
	i := slices.IndexFunc(Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		return Field{}, false
	}
	return Fields[i], true
}

func describe(name, label string, affects Effect, help string) Field {
	return Field{Name: name, Label: label, Affects: affects, Help: help}
}

func toolSchemasField() Field {
	f := describe("tool_schemas", "Tool schemas", OnReply, "The tools on offer, as a JSON list, which every prompt includes").
		text(Text, func(s *Settings) *string { return &s.ToolSchemas })
	setText := f.set
	f.set = func(s *Settings, text string) error {
		var compact bytes.Buffer
		text = strings.TrimSpace(text)
		if text != "" && (text[0] != '[' || !json.Valid([]byte(text))) {
			return Invalid("must be a JSON list, or empty, not %q", prose.Excerpt(text, 40))
		}
		_ = json.Compact(&compact, []byte(text)) // it fails only on the empty text, which stays empty
		return setText(s, compact.String())
	}
	return f
}

// strategyField takes AsRecorded too, which no menu offers unless the conversation is a recording.
func strategyField() Field {
	var choices []Choice
	for _, s := range Strategies {
		choices = append(choices, Choice{Value: s.Name, Label: s.Label})
	}
	f := oneOf(describe("strategy", "Strategy", OnWindow|OnSummary|OnLayers, "What the next prompt holds"),
		func(s *Settings) *string { return &s.Strategy }, choices...)
	setChoice := f.set
	f.set = func(s *Settings, text string) error {
		if text != AsRecorded {
			return setChoice(s, text)
		}
		s.Strategy = AsRecorded
		return nil
	}
	return f
}

func encodingChoices() []Choice {
	choices := []Choice{{Value: "", Label: "By model"}}
	for _, enc := range tokens.Encodings {
		choices = append(choices, Choice{Value: string(enc), Label: string(enc)})
	}
	return choices
}

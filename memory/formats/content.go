package formats

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// content is a string, null, or a list of strings and blocks. Every format's parts are read here.
type content struct {
	present bool
	parts   []part
}

// block has the fields of every format's parts. Those that only one has are beside that format.
type block struct {
	Type                        string
	Text                        blockText
	Refusal, Name, ID           looseText
	ToolUseID                   looseText `json:"tool_use_id"`
	FoundTool                   looseText `json:"tool_name"`
	Input, Args, Content, Value json.RawMessage
	Arguments, Response         json.RawMessage
	Source, Citations           json.RawMessage

	aiSDKBlock
	geminiBlock
	llamaIndexBlock
	libreChatBlock
	lmStudioBlock
}

// blockText is a string, or an object that has one under "value".
type blockText struct {
	present bool
	text    string
}

func (t *blockText) UnmarshalJSON(data []byte) error {
	var wrapped struct{ Value string }
	t.present = true
	if json.Unmarshal(data, &t.text) == nil {
		return nil
	}
	err := json.Unmarshal(data, &wrapped)
	t.text = wrapped.Value
	return err
}

const errContent = memory.InputError(`"content" must be text or a list of {"type", "text"} parts`)

// Each level of results is parsed again, so the depth multiplies the work.
const (
	maxDepth   = 8
	errTooDeep = memory.LimitError("tool results are nested deeper than the limit of 8")
)

const (
	maxParts        = 10_000
	errTooManyParts = memory.LimitError("a message is over the limit of 10,000 parts")
)

func (c *content) UnmarshalJSON(data []byte) (err error) {
	*c, err = readContent(data, 0)
	return err
}

// readContent takes JSON that stands inside depth tool results.
func readContent(data []byte, depth int) (content, error) {
	var list []json.RawMessage
	if !bytes.HasPrefix(data, []byte("[")) {
		list = append(list, data)
	} else if err := json.Unmarshal(data, &list); err != nil {
		return content{}, err
	}
	if len(list) > maxParts {
		return content{}, errTooManyParts
	}
	c := content{present: true}
	for _, raw := range list {
		parts, err := readBlock(raw, depth)
		if err != nil {
			return content{}, err
		}
		c.parts = append(c.parts, parts...)
	}
	return c, nil
}

func readBlock(raw json.RawMessage, depth int) ([]part, error) {
	var (
		text string
		b    block
	)
	if json.Unmarshal(raw, &text) == nil {
		return []part{{text: text}}, nil
	}
	if json.Unmarshal(raw, &b) != nil {
		return nil, errContent
	}
	b.Type = cmp.Or(b.Type, b.BlockType)
	if parts, known := b.ownFormatsParts(); known {
		return parts, nil
	}
	return b.parts(depth)
}

// ownFormatsParts reads the parts that only one format has.
func (b block) ownFormatsParts() (parts []part, known bool) {
	for _, read := range []func() ([]part, bool){b.aiSDKParts, b.geminiParts, b.llamaIndexParts, b.libreChatParts, b.lmStudioParts} {
		if parts, known := read(); known {
			return parts, true
		}
	}
	return nil, false
}

var (
	// wordlessType matches the parts that are known to hold no words of the conversation.
	wordlessType = regexp.MustCompile(`(?i)image|audio|video|file|document|blob|^uri$|^source|^data|citation|_tool_(use|result)$|voice`)
	textType     = regexp.MustCompile(`(?i)^$|text`)
)

func (b block) parts(depth int) ([]part, error) {
	switch b.Type {
	case "tool_use", "tool_call":
		return []part{toolCall(string(b.ID), string(b.Name), firstGiven(b.Input, b.Arguments, b.Args))}, nil
	case "tool_result":
		parts, err := looseContent(b.Content, depth+1)
		return toolResult(string(b.ToolUseID), string(b.Name), parts), err
	case "tool_call_response":
		return []part{jsonResult(string(b.ID), string(b.Name), firstGiven(b.Response, b.Result))}, nil
	case "thinking", "redacted_thinking", "reasoning", "think":
		return []part{{omitted: reasoning}}, nil
	case "compaction":
		var summary string
		_ = json.Unmarshal(b.Content, &summary) // null is a compaction that failed, which the provider passes over
		if blank(summary) {
			return nil, nil
		}
		return []part{{kind: summaryPart, text: summary}}, nil
	case "tool_reference":
		return []part{{text: foundTool(string(b.FoundTool))}}, nil
	case "token_budget", "cache":
		return nil, nil
	}
	text, hasText := cmp.Or(b.Text.text, string(b.Refusal)), b.Text.present
	if other := firstGiven(b.Content, b.Value); text == "" && b.Type != "" && textType.MatchString(b.Type) && other != nil {
		hasText = json.Unmarshal(other, &text) == nil
	}
	switch {
	case text != "" || hasText && textType.MatchString(b.Type):
		return []part{{text: text, cited: bytes.Contains(b.Citations, []byte("{"))}}, nil
	case b.documentText() != "":
		return []part{{text: "[attached document: " + b.documentText() + "]", attached: true}}, nil
	case wordlessType.MatchString(b.Type):
		return []part{{omitted: noText}}, nil
	case b.Type == "":
		return nil, errContent
	case textType.MatchString(b.Type):
		return nil, memory.Invalid(`a part of type %q has no words under "text", "value" or "content"`, prose.Excerpt(b.Type, 40))
	}
	return []part{{omitted: unknownKind("part", b.Type)}}, nil
}

// documentText is empty unless the block is one of Anthropic's documents in plain text.
func (b block) documentText() string {
	var source struct{ Type, Data string }
	if json.Unmarshal(b.Source, &source) != nil || source.Type != "text" {
		return ""
	}
	return source.Data
}

// firstGiven returns the first of some values that is there and is not null, or nil.
func firstGiven(values ...json.RawMessage) json.RawMessage {
	for _, value := range values {
		if value != nil && string(value) != "null" {
			return value
		}
	}
	return nil
}

// looseContent reads what a tool returned. That is parts, or else any JSON, which may have a "type" of its own.
func looseContent(raw json.RawMessage, depth int) ([]part, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	c, err := readContent(raw, depth)
	isOther := err != nil || slices.ContainsFunc(c.parts, func(p part) bool { return p.omitted.unknown })
	if isOther && !errors.Is(err, errTooDeep) {
		return []part{{text: string(raw)}}, nil
	}
	return c.parts, err
}

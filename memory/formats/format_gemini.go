package formats

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

const geminiName = "Gemini API"

var gemini = Format{
	Name:   geminiName,
	Source: "A request's `contents`, or that list by itself",
	Kept:   "Text, function calls and responses, the system instruction and the declarations, without thoughts",
	holds:  func(o object) bool { return o.has("contents") && !o.hasAny("role", openAIKey) }, read: single(readGemini),
}

func readGemini(o object, b *turnBuilder) error {
	request, err := readLogged(o.raw, conversation.User)
	if err != nil {
		return atLine(o.line, err)
	}
	b.extras.Tools = request.tools
	if err := b.instruct(request.instructions); err != nil {
		return err
	}
	return b.add(request.messages...)
}

// geminiBlock is a part of Gemini's, which has no type but one key. Python's library writes the keys with underscores.
type geminiBlock struct {
	Thought              looseFlag
	FunctionCall         *geminiFunction
	FunctionResponse     *geminiFunction
	SnakeCall            *geminiFunction `json:"function_call"`
	SnakeResponse        *geminiFunction `json:"function_response"`
	InlineData, FileData *struct{}
	SnakeInline          *struct{} `json:"inline_data"`
	SnakeFile            *struct{} `json:"file_data"`
	ExecutableCode       *struct{}
	CodeExecutionResult  *struct{}
	ThoughtSignature     looseText
}

type geminiFunction struct {
	ID, Name       looseText
	Args, Response json.RawMessage
}

var geminiKey = regexp.MustCompile(`"function_?(?i:call|response)"`)

func (b block) geminiParts() (parts []part, known bool) {
	call, response := cmp.Or(b.FunctionCall, b.SnakeCall), cmp.Or(b.FunctionResponse, b.SnakeResponse)
	switch {
	case b.Type != "":
		return nil, false
	case bool(b.Thought) && b.Text.present:
		return []part{{omitted: reasoning}}, true
	case call != nil:
		return []part{toolCall(string(call.ID), string(call.Name), firstGiven(call.Args, json.RawMessage("{}")))}, true
	case response != nil:
		return []part{jsonResult(string(response.ID), string(response.Name), response.returned())}, true
	case cmp.Or(b.InlineData, b.FileData, b.SnakeInline, b.SnakeFile, b.ExecutableCode, b.CodeExecutionResult) != nil:
		return []part{{omitted: noText}}, true
	}
	return nil, b.ThoughtSignature != "" && !b.Text.present
}

// returned leaves out the object that Gemini requires around a result which is text.
func (f geminiFunction) returned() json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(f.Response, &members) // anything else is the result as it is
	if output := members["output"]; output != nil && len(members) == 1 {
		return output
	}
	return f.Response
}

// withoutDeclarationLists gives each function an entry of its own, as other providers do.
func withoutDeclarationLists(tools json.RawMessage) json.RawMessage {
	var groups []struct {
		FunctionDeclarations []json.RawMessage
		Snake                []json.RawMessage `json:"function_declarations"`
	}
	_ = json.Unmarshal(tools, &groups) // tools of another shape have no declarations
	var all [][]byte
	for _, group := range groups {
		for _, declaration := range append(group.FunctionDeclarations, group.Snake...) {
			all = append(all, declaration)
		}
	}
	if all == nil {
		return tools
	}
	return slices.Concat([]byte("["), bytes.Join(all, []byte(",")), []byte("]"))
}

package formats

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
)

type functionCall struct {
	ID        json.RawMessage // LangChain's dumps have a list here
	CallID    string          `json:"call_id"`
	Name      string
	Arguments json.RawMessage
	Input     json.RawMessage // of a custom tool
	Args      json.RawMessage // LangChain's
}

func (c functionCall) id() string {
	var id string
	_ = json.Unmarshal(c.ID, &id) // anything but a string is no call's id
	return cmp.Or(c.CallID, id)
}

func (c functionCall) part() part {
	return toolCall(c.id(), c.Name, firstGiven(c.Arguments, c.Input, c.Args))
}

// listedCall is one of a message's tool_calls.
type listedCall struct {
	functionCall
	Function, Custom *functionCall
	IsFreeText       looseFlag `json:"free_text"`
}

// chatMessage is a message of Chat Completions or an item of the Responses API. Most other libraries' are variants of it.
type chatMessage struct {
	Role, Type, Refusal string
	Content, Output     json.RawMessage
	// Parts and Blocks are what some libraries have in place of Content.
	Parts, Blocks json.RawMessage
	ToolCallID    looseText `json:"tool_call_id"`
	functionCall
	callFields
	messageNotes
	// Additional is where LangChain and LlamaIndex keep what a provider sent.
	Additional  additionalFields  `json:"additional_kwargs"`
	Invocations []json.RawMessage `json:"toolInvocations"`
	responsesItem
	ClearAt        looseText `json:"clear_at"`
	Usage          recordedUsage
	LangChainUsage recordedUsage `json:"usage_metadata"`
}

type callFields struct {
	FunctionCall *functionCall `json:"function_call"`
	ToolCalls    []listedCall  `json:"tool_calls"`
}

type additionalFields struct {
	callFields
	ToolCallID looseText `json:"tool_call_id"`
}

// UnmarshalJSON takes what it can, because an application may keep anything there.
func (a *additionalFields) UnmarshalJSON(data []byte) error {
	type plain additionalFields
	_ = json.Unmarshal(data, (*plain)(a))
	return nil
}

// addListed adds the messages of any format that keeps them in a plain list.
func (b *turnBuilder) addListed(items []item) error { return b.addLinked(items, "", listedMessage) }

func listedMessage(raw json.RawMessage) (message, error) {
	var shape struct{ Role, From, Type, Data, Kwargs json.RawMessage }
	if err := decode(raw, &shape); err != nil {
		return message{}, err
	}
	switch {
	case shape.Role == nil && shape.From != nil:
		return shareGPTMessage(raw)
	case shape.Role == nil && shape.Data != nil && shape.Type != nil, shape.Kwargs != nil:
		return langChainMessage(raw)
	}
	var m chatMessage
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	// Beside content, other programs keep things of their own under these keys.
	if m.Content != nil && !bytes.Contains(m.Blocks, []byte(`"block_type"`)) {
		m.Blocks = nil
	}
	if m.Content != nil && !bytes.Contains(m.Parts, []byte("{")) {
		m.Parts = nil
	}
	read, err := m.message()
	read.format = m.format()
	return read, err
}

// format names the library whose variant the message is, or is empty.
func (m chatMessage) format() string {
	switch {
	case m.Blocks != nil:
		return llamaIndexName
	case m.isAISDKs():
		return aiSDKName
	case m.Parts != nil && bytes.Contains(m.Parts, []byte(`"type"`)) && !geminiKey.Match(m.Parts):
		return openTelemetryName
	case m.Parts != nil:
		return geminiName
	case m.Role == "" && (m.Type == "human" || m.Type == "ai"):
		return langChainName
	}
	return ""
}

func (m chatMessage) message() (message, error) {
	read, err := m.withoutNotes()
	return m.addTo(read), err
}

func (m chatMessage) withoutNotes() (message, error) {
	if read, isItem, err := m.asResponsesItem(); isItem {
		return read, err
	}
	speaker, body := cmp.Or(m.Role, langChainSpeaker(m.Type)), m.body()
	if speaker == "" && m.Parts != nil { // Gemini lets the user's role be left out
		speaker = string(conversation.User)
	}
	if strings.EqualFold(speaker, "tool") || strings.EqualFold(speaker, "function") {
		parts, err := looseContent(body, 1)
		if !slices.ContainsFunc(parts, isResult) {
			parts = toolResult(string(cmp.Or(m.ToolCallID, m.Additional.ToolCallID)), m.Name, parts)
		}
		return message{role: conversation.Tool, parts: parts}, err
	}
	var c content
	if body != nil {
		if err := decode(body, &c); err != nil {
			return message{}, err
		}
	}
	parts := slices.Concat(c.parts, m.calls(c.parts))
	if m.Parts == nil {
		parts = append(invocationParts(m.Invocations...), parts...)
	}
	if m.Refusal != "" {
		parts = append(parts, part{text: m.Refusal})
	}
	read, err := spoken("role", speaker, parts)
	if err == nil && !c.present && len(parts) == 0 {
		err = memory.InputError(`"content" is missing`)
	}
	read.endsAtNextInput = m.ClearAt == "next_user_message"
	if read.role == conversation.Assistant {
		read.parts, read.call.Usage = resultsAfterCalls(read.parts), conversation.Usage(cmp.Or(m.Usage, m.LangChainUsage))
	}
	return read, err
}

// body prefers a list of parts, beside which the content is only a copy of their text.
func (m chatMessage) body() json.RawMessage {
	if list := firstGiven(m.Parts, m.Blocks); list != nil {
		return list
	}
	return m.Content
}

// calls leaves out those that the content has already.
func (m chatMessage) calls(have []part) (parts []part) {
	fields := m.callFields
	if fields.FunctionCall == nil && len(fields.ToolCalls) == 0 {
		fields = m.Additional.callFields
	}
	if fields.FunctionCall != nil {
		parts = append(parts, fields.FunctionCall.part())
	}
	for _, call := range fields.ToolCalls {
		p := cmp.Or(call.Function, call.Custom, &call.functionCall).part()
		p.call.ID, p.call.IsFreeText = call.id(), call.Custom != nil || bool(call.IsFreeText)
		parts = append(parts, p)
	}
	// A call is known by its id or, if it has none, by all of it.
	key := func(p part) conversation.ToolCall {
		if p.call.ID != "" {
			return conversation.ToolCall{ID: p.call.ID}
		}
		return p.call
	}
	inContent := map[conversation.ToolCall]bool{}
	for _, p := range have {
		if isCall(p) {
			inContent[key(p)] = true
		}
	}
	return slices.DeleteFunc(parts, func(p part) bool { return inContent[key(p)] })
}

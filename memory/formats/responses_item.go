package formats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

// responsesItem has the fields that only items of the Responses API have.
type responsesItem struct {
	Action, Actions, Operation json.RawMessage
	Status, Execution          looseText
	Tools                      json.RawMessage
	Encrypted                  looseText `json:"encrypted_content"`
}

// providersItem matches the types of the Responses API's items that are known to be no messages.
var providersItem = regexp.MustCompile(`_call(_output)?$|^mcp_|^item_reference$|^compaction|^tool_search`)

// asResponsesItem reads an item that has a type in place of a role. The API keeps gaining types, so one that is unknown is skipped.
func (m chatMessage) asResponsesItem() (read message, isItem bool, err error) {
	call := func(p part) message { return message{role: conversation.Assistant, parts: []part{p}, continues: true} }
	result := func(output json.RawMessage) (message, bool, error) {
		parts, err := looseContent(output, 1)
		return message{role: conversation.Tool, parts: toolResult(m.id(), "", parts)}, true, err
	}
	switch runsInApplication := m.Execution == "client"; {
	case m.Type == "function_call":
		return call(m.part()), true, nil
	case m.Type == "custom_tool_call":
		return call(freeTextCall(m.part())), true, nil
	case m.Type == "local_shell_call", m.Type == "shell_call", m.Type == "apply_patch_call", m.Type == "computer_call",
		m.Type == "tool_search_call" && runsInApplication:
		arguments := firstGiven(m.Action, m.Actions, m.Operation, m.Arguments)
		return call(toolCall(m.id(), strings.TrimSuffix(m.Type, "_call"), arguments)), true, nil
	case m.Type == "function_call_output", m.Type == "custom_tool_call_output", m.Type == "local_shell_call_output",
		m.Type == "shell_call_output", m.Type == "apply_patch_call_output":
		status, _ := json.Marshal(m.Status) // a string always encodes
		return result(firstGiven(m.Output, status))
	case m.Type == "tool_search_output" && runsInApplication:
		return message{role: conversation.Tool, parts: []part{jsonResult(m.id(), "", m.Tools)}}, true, nil
	case m.Type == "computer_call_output":
		return message{role: conversation.Tool, parts: toolResult(m.id(), "", []part{{omitted: noText}})}, true, nil
	case m.Type == "compaction" && m.Role == "":
		return message{role: conversation.Assistant, parts: []part{sealedSummary(cmp.Or(string(m.Encrypted), m.id()))}}, true, nil
	case m.Type == "reasoning":
		return skipped(reasoning), true, nil
	}
	_, notSpeaker := spoken("type", langChainSpeaker(m.Type), nil)
	switch {
	case m.Role != "" || m.Type == "" || m.Type == "message" || notSpeaker == nil:
		return message{}, false, nil
	case providersItem.MatchString(m.Type):
		return skipped(notMessage), true, nil
	}
	return skipped(unknownKind("item", m.Type)), true, nil
}

// freeTextCall marks the call of a custom tool, whose input is any text by design.
func freeTextCall(p part) part {
	p.call.IsFreeText = true
	return p
}

// sealedSummary has a text by which a later request that holds the same summary is known.
func sealedSummary(encrypted string) part {
	sum := sha256.Sum256([]byte(encrypted))
	return part{kind: sealedSummaryPart, text: fmt.Sprintf("(The provider's summary %x, which is encrypted and cannot be shown.)", sum[:6])}
}

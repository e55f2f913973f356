package formats

import (
	"cmp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var libreChat = Format{
	Name:   "LibreChat",
	Source: "A conversation's Export, as JSON",
	Kept:   "The newest branch, the prompt prefix, tool calls and results, without reasoning",
	holds:  func(o object) bool { return o.has("messagesTree") || o.firstMessageHas("isCreatedByUser") }, read: single(readLibreChat),
}

// libreChatNode is a message, with its answers if the export nests them.
type libreChatNode struct {
	MessageID, ParentMessageID looseText
	CreatedAt                  moment
	IsCreatedByUser            bool
	Error                      looseFlag
	Text                       looseText
	Content                    content
	Children                   []libreChatNode
}

func readLibreChat(o object, b *turnBuilder) error {
	var file struct {
		Title, PromptPrefix looseText
		Options             struct{ PromptPrefix looseText }
		MessagesTree        []libreChatNode
	}
	if err := decodeInto(o.item, &file); err != nil {
		return err
	}
	all := flattened(nil, file.MessagesTree, "")
	for _, it := range o.messages {
		var node libreChatNode
		if err := decodeInto(it, &node); err != nil {
			return err
		}
		all = flattened(all, []libreChatNode{node}, node.ParentMessageID)
	}
	b.title = string(file.Title)
	if err := b.instruct([]part{{text: string(cmp.Or(file.Options.PromptPrefix, file.PromptPrefix))}}); err != nil {
		return err
	}
	hasBranches := slices.ContainsFunc(all, func(node libreChatNode) bool { return node.ParentMessageID != "" })
	nodes := make([]links, len(all))
	for i, node := range all {
		nodes[i] = links{id: string(node.MessageID), time: node.CreatedAt}
		if hasBranches {
			nodes[i].parent = new(string(node.ParentMessageID))
		}
	}
	for _, node := range takeBranch(b, all, nodes, branchTo("", nodes)) {
		b.started = cmp.Or(b.started, node.CreatedAt)
		if err := b.add(node.message().at(node.CreatedAt)); err != nil {
			return atLine(o.line, err)
		}
	}
	return nil
}

func flattened(all, tree []libreChatNode, parent looseText) []libreChatNode {
	for _, node := range tree {
		node.ParentMessageID = parent
		all = flattened(append(all, node), node.Children, node.MessageID)
	}
	return all
}

func (n libreChatNode) message() message {
	switch parts := n.Content.parts; {
	case bool(n.Error):
		return skipped(injected)
	case n.IsCreatedByUser:
		return said(conversation.User, cmp.Or(string(n.Text), textOf(parts)))
	case slices.ContainsFunc(parts, saysSomething):
		return message{role: conversation.Assistant, parts: resultsAfterCalls(parts)}
	}
	return message{role: conversation.Assistant, parts: withoutThinking(string(n.Text))}
}

// libreChatBlock is what LibreChat's parts have besides the usual.
type libreChatBlock struct {
	ToolCall *struct {
		ID, Name     looseText
		Args, Output json.RawMessage
	} `json:"tool_call"`
}

func (b block) libreChatParts() (parts []part, known bool) {
	call := b.ToolCall
	if call == nil {
		return nil, false
	}
	parts = []part{toolCall(string(call.ID), string(call.Name), call.Args)}
	if call.Output != nil {
		parts = append(parts, jsonResult(string(call.ID), string(call.Name), call.Output))
	}
	return parts, true
}

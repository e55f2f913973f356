package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var grok = Format{
	Name:   "Grok",
	Source: "The data download of your xAI account. Import the .zip or its `prod-grok-backend.json`",
	Kept:   "The branch that was last open or else the newest, without reasoning",
	holds:  func(o object) bool { return o.has("conversation", "responses") }, read: single(readGrok),
}

func readGrok(o object, b *turnBuilder) error {
	var file struct {
		Conversation struct {
			Title   looseText
			Leaf    looseText `json:"leaf_response_id"`
			Started moment    `json:"create_time"`
		}
		Responses []json.RawMessage
	}
	if err := decodeInto(o.item, &file); err != nil {
		return err
	}
	b.title, b.started = string(file.Conversation.Title), file.Conversation.Started
	items := o.itemsOf("responses", file.Responses)
	nodes, err := linksIn(items, grokLinks)
	if err != nil {
		return err
	}
	// Older exports name no parents.
	if !slices.ContainsFunc(nodes, func(node links) bool { return *node.parent != "" }) {
		slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(nodes[a.index].time, nodes[b.index].time) })
		return b.addAll(items, grokMessage)
	}
	return b.addAll(takeBranch(b, items, nodes, branchTo(string(file.Conversation.Leaf), nodes)), grokMessage)
}

func grokLinks(it item) (links, error) {
	var entry struct {
		Response struct {
			ID      looseText `json:"response_id"`
			OtherID looseText `json:"_id"`
			Parent  looseText `json:"parent_response_id"`
			Time    moment    `json:"create_time"`
		}
	}
	err := decode(it.raw, &entry)
	r := entry.Response
	return links{id: string(cmp.Or(r.ID, r.OtherID)), parent: new(string(r.Parent)), time: r.Time}, err
}

func grokMessage(raw json.RawMessage) (message, error) {
	var entry struct {
		Response struct {
			Sender, Message string
			Thinking        looseText `json:"thinking_trace"`
		}
	}
	if err := decode(raw, &entry); err != nil {
		return message{}, err
	}
	parts := []part{{text: grokCard.ReplaceAllString(entry.Response.Message, "")}}
	if entry.Response.Thinking != "" {
		parts = append(parts, part{omitted: reasoning})
	}
	if strings.HasPrefix(strings.ToLower(entry.Response.Sender), "grok") { // the model's name
		return message{role: conversation.Assistant, parts: parts}, nil
	}
	return spoken("sender", entry.Response.Sender, parts)
}

// grokCard matches the markup of a citation or an image.
var grokCard = regexp.MustCompile(`(?s)<grok:render\b.*?</grok:render>`)

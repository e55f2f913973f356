package formats

import (
	"regexp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
)

var claude = Format{
	Name:   "Claude",
	Source: "Settings, Privacy, Export data. Import the .zip of conversations, or its JSON",
	Kept:   "The last branch, with tool calls, results and the text of attachments",
	holds:  func(o object) bool { return o.listKey == claudeKey }, read: single(readClaude),
}

// claudeManifest is recognised only to be refused.
var claudeManifest = Format{
	holds: func(o object) bool { return o.has("data_files") },
	read: func(object, readings) error {
		return memory.InputError("this is the manifest of a Claude export, which holds only links; " +
			"download the conversations' .zip from its export_url in your browser, and import that")
	},
}

func readClaude(o object, b *turnBuilder) error {
	var head struct {
		Leaf looseText `json:"current_leaf_message_uuid"`
	}
	if err := b.takeHead(o); err != nil {
		return err
	}
	if err := decodeInto(o.item, &head); err != nil {
		return err
	}
	return b.addBranch(o.messages, string(head.Leaf), claudeLinks, claudeMessage)
}

func claudeLinks(it item) (links, error) {
	var m struct {
		UUID   string
		Parent *string `json:"parent_message_uuid"`
		Time   moment  `json:"created_at"`
	}
	err := decode(it.raw, &m)
	return links{id: m.UUID, parent: m.Parent, time: m.Time}, err
}

// The flat text has this in place of a block.
const unsupportedNotice = "This block is not supported on your current device yet."

var unsupportedBlock = regexp.MustCompile("(?:```\\s*)?" + regexp.QuoteMeta(unsupportedNotice) + "(?:\\s*```)?\\s*")

func withoutUnsupportedBlocks(text string) string {
	if !strings.Contains(text, unsupportedNotice) { // which is far quicker than the pattern
		return text
	}
	return unsupportedBlock.ReplaceAllString(text, "")
}

func claudeMessage(raw json.RawMessage) (message, error) {
	var m struct {
		Sender, Text string
		Content      content
		Attachments  []struct {
			Name string `json:"file_name"`
			Text string `json:"extracted_content"`
		}
		Files []json.RawMessage
	}
	if err := decode(raw, &m); err != nil {
		return message{}, err
	}
	parts := m.Content.parts
	if !slices.ContainsFunc(parts, func(p part) bool { return p.kind == textPart && !blank(p.text) }) {
		parts = append(parts, part{text: withoutUnsupportedBlocks(m.Text)})
	}
	for _, a := range m.Attachments {
		parts = append(parts, part{text: "[attached " + a.Name + ": " + a.Text + "]", attached: true})
	}
	// The list of files repeats the attachments.
	for range len(m.Files) - len(m.Attachments) {
		parts = append(parts, part{omitted: noText})
	}
	return spoken("sender", m.Sender, parts)
}

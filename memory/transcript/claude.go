package transcript

import (
	"encoding/json"
	"regexp"
	"slices"
)

func claudeLinks(it item) (links, error) {
	var m struct {
		UUID   string
		Parent *string `json:"parent_message_uuid"`
	}
	err := decode(it.raw, &m)
	return links{id: m.UUID, parent: m.Parent}, err
}

// The flat text has this in place of a block.
var unsupportedBlock = regexp.MustCompile("(?:```\\s*)?This block is not supported on your current device yet\\.(?:\\s*```)?\\s*")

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
		parts = append(parts, part{text: unsupportedBlock.ReplaceAllString(m.Text, "")})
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

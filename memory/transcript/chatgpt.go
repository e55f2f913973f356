package transcript

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

func chatGPTLinks(it item) (links, error) {
	var node struct {
		Parent  string
		Message *struct {
			Time float64 `json:"create_time"`
		}
	}
	err := decode(it.raw, &node)
	l := links{id: it.key, parent: &node.Parent, empty: node.Message == nil}
	if !l.empty {
		l.time = node.Message.Time
	}
	return l, err
}

type chatGPTContent struct {
	Type         string `json:"content_type"`
	Parts        []json.RawMessage
	Text, Result string
}

func chatGPTMessage(raw json.RawMessage) (message, error) {
	var node struct {
		Message *struct {
			Author    struct{ Role string }
			Recipient string
			Content   chatGPTContent
			Metadata  struct {
				Hidden bool `json:"is_visually_hidden_from_conversation"`
			}
		}
	}
	if err := decode(raw, &node); err != nil || node.Message == nil {
		return message{}, err
	}
	m := node.Message
	parts := m.Content.parts()
	switch {
	case m.Content.Type == "thoughts", m.Content.Type == "reasoning_recap":
		return skipped(reasoning), nil
	case m.Content.Type == "user_editable_context", m.Content.Type == "model_editable_context":
		return skipped(hidden), nil
	case len(parts) == 0 && m.Author.Role != string(memory.User):
		return message{}, nil
	case m.Metadata.Hidden, m.Author.Role == string(memory.Tool), m.Recipient != "" && m.Recipient != "all":
		return skipped(hidden), nil
	}
	return spoken("author.role", m.Author.Role, parts)
}

// Citations are private-use characters around a reference, or in older exports 【12†source】.
var citation = regexp.MustCompile(` ?\x{E200}(?:file)?cite\x{E202}[^\x{E201}]*\x{E201}|[\x{E203}\x{E204}]| ?【\d+(?::\d+)?†[^】]*】`)

func (c chatGPTContent) parts() []part {
	parts := []part{{text: c.Text}, {text: c.Result}}
	for _, raw := range c.Parts {
		var p struct{ Text string } // speech has its transcription here
		if json.Unmarshal(raw, &p.Text) != nil && (json.Unmarshal(raw, &p) != nil || p.Text == "") {
			parts = append(parts, part{omitted: noText})
		}
		parts = append(parts, part{text: p.Text})
	}
	for i, p := range parts {
		// The pattern is slow, and few texts have a citation.
		hasMark := func(mark string) bool { return strings.Contains(p.text, mark) }
		if slices.ContainsFunc([]string{"\ue200", "\ue203", "\ue204", "†"}, hasMark) {
			parts[i].text = citation.ReplaceAllString(p.text, "")
		}
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p == part{} })
}

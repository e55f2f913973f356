package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var chatGPT = Format{
	Name:   "ChatGPT",
	Source: "Settings, Data controls, Export, or the Privacy Portal. Import the .zip as it comes, or its `conversations.json`",
	Kept:   "The branch that was last open, with canvas documents and research reports. What the app hides is left out",
	holds:  func(o object) bool { return o.listKey == chatGPTKey || o.has("current_node") }, read: single(readChatGPT),
}

func readChatGPT(o object, b *turnBuilder) error {
	var head struct {
		Leaf looseText `json:"current_node"`
	}
	if err := b.takeHead(o); err != nil {
		return err
	}
	if err := decodeInto(o.item, &head); err != nil {
		return err
	}
	var reader chatGPTReader
	return b.addBranch(o.messages, string(head.Leaf), chatGPTLinks, reader.message)
}

func chatGPTLinks(it item) (links, error) {
	var node struct {
		Parent  string
		Message *struct {
			Time         moment `json:"create_time"`
			DeepSeekTime moment `json:"inserted_at"`
		}
	}
	err := decode(it.raw, &node)
	l := links{id: it.key, parent: &node.Parent, empty: node.Message == nil}
	if !l.empty {
		l.time = cmp.Or(node.Message.Time, node.Message.DeepSeekTime)
	}
	return l, err
}

type chatGPTMessage struct {
	Author             struct{ Role string }
	Recipient, Channel string
	Content            chatGPTContent
	Metadata           struct {
		Hidden bool `json:"is_visually_hidden_from_conversation"`
		// Quoted is the passage that the user selected before they typed.
		Quoted      looseText `json:"targeted_reply"`
		Attachments json.RawMessage
		SDK         struct {
			WidgetState json.RawMessage `json:"widget_state"`
		} `json:"chatgpt_sdk"`
	}
}

type chatGPTContent struct {
	Type         string `json:"content_type"`
	Parts        []json.RawMessage
	Text, Result string
}

// chatGPTReader reads the messages of one branch in order.
type chatGPTReader struct {
	// lastReport is the text of the latest research report, which several messages may carry.
	lastReport string
}

func (r *chatGPTReader) message(raw json.RawMessage) (message, error) {
	var node struct{ Message *chatGPTMessage }
	if err := decode(raw, &node); err != nil || node.Message == nil {
		return message{}, err
	}
	m := node.Message
	parts := m.Content.parts()
	if report := m.report(); report != "" && report != r.lastReport {
		r.lastReport = report
		return said(conversation.Assistant, report), nil
	}
	switch {
	case m.Content.Type == "thoughts", m.Content.Type == "reasoning_recap", m.Channel == "analysis" && m.Recipient == "all":
		return skipped(reasoning), nil
	case m.Content.Type == "user_editable_context", m.Content.Type == "model_editable_context":
		return skipped(hidden), nil
	case len(parts) == 0 && m.Author.Role != string(conversation.User), r.lastReport != "" && textOf(parts) == r.lastReport:
		return message{}, nil
	case m.Author.Role == string(conversation.Assistant) && strings.HasSuffix(m.Recipient, "_textdoc"):
		return said(conversation.Assistant, canvasText(textOf(parts))), nil
	case m.Author.Role == string(conversation.Tool) && !m.Metadata.Hidden && slices.Contains(parts, part{omitted: noText}):
		return message{role: conversation.Assistant, parts: []part{{omitted: noText}}}, nil // the app shows a tool's images as the reply
	case m.Metadata.Hidden, m.Author.Role == string(conversation.Tool), m.Recipient != "" && m.Recipient != "all":
		return skipped(hidden), nil
	}
	return spoken("author.role", m.Author.Role, m.withQuoteAndFiles(parts))
}

func (m chatGPTMessage) withQuoteAndFiles(parts []part) []part {
	if quoted := string(m.Metadata.Quoted); !blank(quoted) {
		parts = slices.Insert(parts, 0, part{text: "> " + strings.ReplaceAll(quoted, "\n", "\n> ")})
	}
	var files []struct {
		Type looseText `json:"mime_type"`
	}
	_ = json.Unmarshal(m.Metadata.Attachments, &files) // most messages have none
	for _, file := range files {
		if !strings.HasPrefix(string(file.Type), "image/") { // a picture is among the parts too
			parts = append(parts, part{omitted: omission{noun: "attachment", rest: " whose text is not in the export"}})
		}
	}
	return parts
}

// report is the text of the deep research that a tool's message shows, or is empty.
func (m chatGPTMessage) report() string {
	var state struct {
		Report struct{ Content chatGPTContent } `json:"report_message"`
	}
	_ = json.Unmarshal(unwrapped(m.Metadata.SDK.WidgetState), &state) // other widgets have states of their own
	return textOf(state.Report.Content.parts())
}

// canvasField matches the words that the user sees in a call to the canvas. The call's JSON may be cut short.
var canvasField = regexp.MustCompile(`"(?:content|replacement|comment)"\s*:\s*"((?:[^"\\]|\\[^u]|\\u[[:xdigit:]]{4})*)`)

func canvasText(call string) string {
	var texts []string
	for _, field := range canvasField.FindAllStringSubmatch(call, -1) {
		text := field[1]
		_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // a model's own invalid JSON stays as it is
		texts = append(texts, text)
	}
	return joinNonBlank("\n\n", texts...)
}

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
		parts[i].text = withoutMarkers(p.text)
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p == part{} })
}

// A marker is a kind and some fields between private-use characters. Older exports cite as 【12†source】 or with oaicite.
var marker = regexp.MustCompile(`( ?)\x{E200}([^\x{E200}-\x{E202}]*)\x{E202}?([^\x{E200}\x{E201}]*)(?:\x{E201}|$)|[\x{E200}-\x{E206}]|` +
	` ?【\d+(?::\d+)?†[^【】]*】| ?:contentReference\[oaicite:\d+\]\{index=\d+\}`)

// withoutMarkers keeps the name of an entity and the words of a link, which are part of their sentence.
func withoutMarkers(text string) string {
	const privateUseStart = "\xee\x88" // the first two bytes of each of those characters
	if !strings.Contains(text, privateUseStart) && !strings.Contains(text, "†") && !strings.Contains(text, "oaicite") {
		return text // the pattern is slow, and few texts have a marker
	}
	return strings.TrimSpace(marker.ReplaceAllStringFunc(text, func(found string) string {
		match := marker.FindStringSubmatch(found)
		var fields []looseText
		_ = json.Unmarshal([]byte(match[3]), &fields) // other kinds have other fields
		switch space, kind := match[1], match[2]; {
		case strings.HasSuffix(kind, "entity") && len(fields) > 1:
			return space + string(fields[1])
		case kind == "url":
			words, _, _ := strings.Cut(match[3], "\ue202")
			return space + words
		}
		return ""
	}))
}

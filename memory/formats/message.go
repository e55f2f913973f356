package formats

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// message is what every format's messages are read into. One without a role is skipped.
type message struct {
	role  conversation.Role
	parts []part
	// continues is true if it belongs to the assistant's message before it, as a call of the Responses API does.
	continues bool
	// endsAtNextInput is true for a system message that the model is no longer shown once the user has spoken again.
	endsAtNextInput bool
	// time is that of the request, for an assistant's message.
	time moment
	// call is what the provider reported of that request. otherCalls and shortening are as in conversation.Logged.
	call       conversation.ReportedCall
	otherCalls []conversation.ReportedCall
	// shortening has an index in the file's own list.
	shortening  *conversation.Shortening
	setupChange *conversation.SetupChange
	corrections []conversation.Correction
	// format names the format that its shape belongs to, or is empty if it has the usual one.
	format string
	// following are more messages that the same piece of the file holds.
	following []message
}

// part is a piece of a message: its text, or the reason why it has none.
type part struct {
	text string
	// attached marks a file's text, which is left out if the message would be too long with it.
	attached bool
	// cited marks words that have a source. They may be the middle of a sentence.
	cited   bool
	omitted omission
	// A part with a call has no text. In a result, call has the id and perhaps the name, and text is what the tool returned.
	kind partKind
	call conversation.ToolCall
}

type partKind int

const (
	textPart partKind = iota
	callPart
	resultPart
	// stepPart stands between two requests, in a message that holds several.
	stepPart
	// summaryPart is a provider's own summary, which takes the place of all that came before it.
	summaryPart
	// sealedSummaryPart is one that is encrypted. Its text only stands for it.
	sealedSummaryPart
)

func isSummary(p part) bool { return p.kind == summaryPart || p.kind == sealedSummaryPart }

func isCall(p part) bool { return p.kind == callPart }

func isResult(p part) bool { return p.kind == resultPart }

func saysSomething(p part) bool { return isCall(p) || !blank(p.text) }

// omission is a kind of thing that is left out, as a noun and what follows it.
type omission struct {
	noun, rest string
	// unknown is true for what was left out because it was not understood.
	unknown bool
}

var (
	lateSystem   = omission{noun: "system message", rest: " after the conversation began"}
	noText       = omission{noun: "part", rest: " without text, such as images"}
	reasoning    = omission{noun: "block", rest: " of reasoning"}
	hidden       = omission{noun: "message", rest: " that the app hides, such as the user's profile and its own tool calls"}
	otherBranch  = omission{noun: "message", rest: " on other branches, from edits and retries"}
	oversized    = omission{noun: "attachment", rest: " that would take a message near 256 KB"}
	longToolText = omission{noun: "ending", rest: " of a tool's arguments or result that is over 8 MB, so no bill counts it"}
	preamble     = omission{noun: "line", rest: " before the first speaker"}
	injected     = omission{noun: "message", rest: " of the program's own, such as notices, commands and context"}
	notMessage   = omission{noun: "item", rest: " that only the provider's own tools and state concern"}
)

// unknownKind is the omission of a noun whose type is not known.
func unknownKind(noun, kind string) omission {
	return omission{noun: noun, rest: " of the unknown type " + strconv.Quote(prose.Excerpt(kind, 40)), unknown: true}
}

func said(role conversation.Role, text string) message {
	return message{role: role, parts: []part{{text: text}}}
}

// at gives a message its time, unless it has one.
func (m message) at(time moment) message {
	m.time = cmp.Or(m.time, time)
	return m
}

// answering fills in what an answer lacks of its call.
func (m message) answering(call conversation.ReportedCall) message {
	m.call = conversation.ReportedCall{
		ResponseID: cmp.Or(m.call.ResponseID, call.ResponseID), Model: cmp.Or(m.call.Model, call.Model), Usage: cmp.Or(m.call.Usage, call.Usage),
	}
	return m
}

func skipped(why omission) message { return message{parts: []part{{omitted: why}}} }

// toolCall writes the arguments as JSON, whether the file has them as a string of it or as an object.
func toolCall(id, name string, arguments json.RawMessage) part {
	var text string
	if json.Unmarshal(arguments, &text) != nil {
		text = compactJSON(arguments)
	} else if json.Valid([]byte(text)) {
		text = withoutEscapes(text)
	}
	return part{kind: callPart, call: conversation.ToolCall{ID: id, Name: name, Arguments: text}}
}

// jsonResult is the result of a tool that may return any JSON. A string stands for itself.
func jsonResult(id, name string, value json.RawMessage) part {
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = compactJSON(value)
	}
	return part{kind: resultPart, call: conversation.ToolCall{ID: id, Name: name}, text: text}
}

// resultsAfterCalls orders the parts of a message that has each result beside its call. Calls with nothing between them were made
// by one request, so their results follow the last of them.
func resultsAfterCalls(parts []part) (ordered []part) {
	var waiting []part
	for _, p := range parts {
		switch {
		case isResult(p):
			waiting = append(waiting, p)
			continue
		case p.kind == stepPart || p.kind == textPart && !blank(p.text):
			ordered, waiting = append(ordered, waiting...), nil
		}
		ordered = append(ordered, p)
	}
	return append(ordered, waiting...)
}

// toolResult makes one result of the text of some parts, and passes on what they omit. The id and the name may be empty.
func toolResult(id, name string, parts []part) (wrapped []part) {
	var texts []string
	for _, p := range parts {
		texts = append(texts, p.text)
		if p.omitted != (omission{}) {
			wrapped = append(wrapped, p)
		}
	}
	return append(wrapped, part{kind: resultPart, call: conversation.ToolCall{ID: id, Name: name}, text: joinNonBlank("\n", texts...)})
}

// spoken makes a message of parts by the name that any format has for its speaker.
func spoken(key, speaker string, parts []part) (message, error) {
	switch strings.ToLower(strings.TrimSpace(speaker)) {
	case "system", "developer":
		return message{role: conversation.System, parts: parts}, nil
	case "user", "human", "you", "me", "customer":
		return message{role: conversation.User, parts: parts}, nil
	case "assistant", "ai", "gpt", "chatgpt", "model", "bot", "bing", "bard", "claude", "gemini", "chatbot", "agent", "grok", "deepseek":
		return message{role: conversation.Assistant, parts: parts}, nil
	case "tool", "function", "observation":
		return message{role: conversation.Tool, parts: toolResult("", "", parts)}, nil
	case "":
		const complaint = `%q is missing; if this is no message but a conversation, it needs "messages": a list of {"role", "content"}`
		return message{}, memory.Invalid(complaint, key)
	}
	return message{}, memory.Invalid("%q must be user, assistant, system or tool, not %q", key, prose.Excerpt(speaker, 40))
}

// joinNonBlank leaves out the pieces that are blank.
func joinNonBlank(separator string, pieces ...string) string {
	var kept []string
	for _, p := range pieces {
		if !blank(p) {
			kept = append(kept, p)
		}
	}
	return strings.Join(kept, separator)
}

// textOf joins what some parts say.
func textOf(parts []part) string {
	var texts []string
	for _, p := range parts {
		if p.kind == textPart {
			texts = append(texts, p.text)
		}
	}
	return joinNonBlank("\n", texts...)
}

// unwrapped returns the JSON that a string holds, if that is an object or a list. Any other value stays as it is.
func unwrapped(value json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return value
	}
	if inner := bytes.TrimSpace([]byte(text)); len(inner) > 0 && (inner[0] == '{' || inner[0] == '[') && json.Valid(inner) {
		return inner
	}
	return value
}

// thinking matches the reasoning with which a local model's reply may open, as apps store it.
var thinking = regexp.MustCompile(`(?s)^\s*(?:<think>.*?</think>|<thinking>.*?</thinking>|:::thinking\n.*?\n:::)`)

func withoutThinking(reply string) []part {
	if thought := thinking.FindString(reply); thought != "" {
		return []part{{omitted: reasoning}, {text: strings.TrimSpace(reply[len(thought):])}}
	}
	return []part{{text: strings.TrimSpace(reply)}}
}

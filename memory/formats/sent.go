package formats

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
	"memplay/memory/formats/join"
	"memplay/memory/formats/sizedcache"
	"memplay/memory/text/prose"
)

// SentReader reads the requests of an application. Each repeats most of the one before, so it remembers the messages that it has read.
type SentReader struct {
	known *sizedcache.Cache[[sha256.Size]byte, readMessage]
}

type readMessage struct {
	message
	size int
}

// NewSentReader remembers about so many bytes.
func NewSentReader(budget int) *SentReader {
	return &SentReader{known: sizedcache.New[[sha256.Size]byte](budget, func(m readMessage) int { return m.size })}
}

// ReadRequest reads the messages and the tools of one call to a model, in any provider's shape. Unlike a file's, the messages are not
// made into turns: system messages stay where they are, and only those of the assistant that stand side by side are joined.
func (r *SentReader) ReadRequest(model string, list []json.RawMessage, tools json.RawMessage) (join.Call, error) {
	messages := make([]message, len(list))
	for i, raw := range list {
		key := sha256.Sum256(raw)
		m, isKnown := r.known.Get(key)
		if !isKnown {
			var err error
			if m.message, err = listedMessage(raw); err != nil {
				return join.Call{}, fmt.Errorf("message %d: %w", i+1, err)
			}
			m.size = sizeOf(m.parts)
			r.known.Add(key, m)
		}
		messages[i] = m.message
	}
	call, omitted := requestOf(model, messages, tools)
	for _, t := range omitted {
		call.Remarks = append(call.Remarks, "Not shown or counted: "+t.String()+".")
	}
	return call, nil
}

// ReadMessage reads one message of a request, in any provider's shape. It makes several of one that holds results, and none of an empty one.
func ReadMessage(raw json.RawMessage) ([]conversation.ChatMessage, error) {
	m, err := listedMessage(raw)
	if err != nil {
		return nil, err
	}
	var b sentBuilder
	b.add(m)
	return b.call.Messages, nil
}

// sizeOf estimates the bytes that a message takes in memory.
func sizeOf(parts []part) int {
	size := 400
	for _, p := range parts {
		size += 150 + len(p.text) + len(p.call.Arguments)
	}
	return size
}

// requestOf returns a call that lacks its answer, and what was left out of it.
func requestOf(model string, messages []message, tools json.RawMessage) (join.Call, []tally) {
	var b sentBuilder
	b.call.Model = prose.Excerpt(model, 100)
	lastInput := len(messages) - 1
	for lastInput > 0 && messages[lastInput].role != conversation.User {
		lastInput--
	}
	for i, m := range messages {
		if m.endsAtNextInput && i < lastInput {
			m = skipped(omission{noun: "system message", rest: " that the provider no longer shows to the model"})
		}
		b.add(m)
	}
	var err error
	if b.call.Tools, err = b.schemasInPrompt(tools, b.call.Messages); err != nil {
		b.call.Remarks = append(b.call.Remarks, fmt.Sprintf("Its tools are not shown or counted: %v.", err))
	}
	if b.call.HidesHistory {
		b.call.Remarks = append(b.call.Remarks, "It holds a summary that the provider has encrypted, so what the model still knew cannot be told.")
	}
	return b.call, b.omitted
}

// Reply is what a model wrote in one call.
type Reply struct {
	Message conversation.ChatMessage
	// Summary is the provider's own summary of the request, if it made one.
	Summary string
}

// Answer is the message or, if the call only made a summary, that.
func (r Reply) Answer() (answer conversation.ChatMessage, isSummary bool) {
	r.Message.Role = conversation.Assistant
	if r.Summary == "" || r.Message.Content != "" || r.Message.ToolCalls != nil {
		return r.Message, false
	}
	return conversation.ChatMessage{Role: conversation.Assistant, Content: r.Summary}, true
}

// ReadReply takes the messages or the items of one answer.
func ReadReply(list []json.RawMessage) (reply Reply, err error) {
	var b sentBuilder
	for _, raw := range list {
		m, err := listedMessage(raw)
		if err != nil {
			return reply, err
		}
		b.add(m)
	}
	return b.reply(), nil
}

// sentBuilder gathers the messages of one call.
type sentBuilder struct {
	turnBuilder
	call join.Call
}

func (b *sentBuilder) reply() Reply {
	reply := Reply{Summary: b.call.ProvidersSummary}
	for _, m := range b.call.Messages {
		if m.Role == conversation.Assistant {
			reply.Message = m
		}
	}
	return reply
}

// billingLine opens the first system text of Claude Code. It is new in each request, and Anthropic keeps it out of the prompt.
const billingLine = "x-anthropic-billing-header:"

func (b *sentBuilder) add(m message) {
	if m.role == conversation.System && len(m.parts) > 0 && strings.HasPrefix(m.parts[0].text, billingLine) && strings.Contains(b.call.Model, "claude") {
		_, rest, _ := strings.Cut(m.parts[0].text, "\n")
		m.parts = append([]part{{omitted: omission{noun: "billing line", rest: " that Anthropic keeps out of the prompt"}}, {text: rest}}, m.parts[1:]...)
	}
	if i := slices.IndexFunc(m.parts, isSummary); i >= 0 {
		b.addSummary(m.parts[i])
		m.parts = m.parts[i+1:]
	}
	for _, run := range splitAtResults(m.parts) {
		if isResult(run[0]) {
			call := b.calls.answered(run[0].call)
			b.call.Messages = append(b.call.Messages, conversation.NewResultMessage(call.ID, call.Name, b.withinLimit(run[0].text)).Chat())
		} else {
			b.addRun(m, run)
		}
	}
	for _, next := range m.following {
		b.add(next)
	}
}

// addSummary gives it a system message. Of what stands before one that can be read, the provider passes on only the system prompt.
func (b *sentBuilder) addSummary(p part) {
	if p.kind == summaryPart {
		isGone := func(m conversation.ChatMessage) bool {
			return m.Role != conversation.System || m.Content == b.call.ProvidersSummary
		}
		b.call.Messages = slices.DeleteFunc(b.call.Messages, isGone)
	}
	b.call.Messages = append(b.call.Messages, conversation.ChatMessage{Role: conversation.System, Content: p.text})
	b.call.ProvidersSummary, b.call.HidesHistory = p.text, p.kind == sealedSummaryPart
}

// addRun takes parts of m that are no results.
func (b *sentBuilder) addRun(m message, run []part) {
	var (
		text  string
		calls []conversation.ToolCall
	)
	if last := len(b.call.Messages) - 1; m.role == conversation.Assistant && last >= 0 && b.call.Messages[last].Role == conversation.Assistant {
		text, calls, b.call.Messages = b.call.Messages[last].Content, b.call.Messages[last].Calls(), b.call.Messages[:last]
	}
	for _, p := range run {
		if isCall(p) {
			p.call.Arguments = b.withinLimit(p.call.Arguments)
			calls = append(calls, b.calls.made(p.call))
		}
	}
	next := conversation.NewCallMessage(b.withinLimit(b.joined(text, run)), calls...)
	next.Role = m.role
	isWordlessInput := m.role == conversation.User && !slices.ContainsFunc(m.parts, isResult) // such as an image alone
	if calls != nil || !blank(next.Content) || isWordlessInput {
		b.call.Messages = append(b.call.Messages, next.Chat())
	}
}

// joined spares the usual message, which has one text, a copy in each request.
func (b *sentBuilder) joined(before string, run []part) string {
	if before == "" && len(run) == 1 && run[0] == (part{text: run[0].text}) && !blank(run[0].text) {
		return run[0].text
	}
	var text strings.Builder
	text.WriteString(before)
	_ = b.write(&text, run) // only a file's messages are refused for their length
	return text.String()
}

// ReadUsage reads a provider's count of one call, in any provider's spelling. What cannot be read is 0.
func ReadUsage(object json.RawMessage) conversation.Usage {
	var usage recordedUsage
	_ = usage.UnmarshalJSON(object) // it never fails
	return conversation.Usage(usage)
}

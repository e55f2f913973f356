package formats

import (
	"cmp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

// A log of calls has a record for each request with its answer, as an application writes it by itself.

var (
	requestKeys = []string{openAIKey, "request", "request_body", "input", "body"}
	answerKeys  = []string{"response", "response_body", "output", "completion", "choices"}
)

// isCall is false for a whole conversation, and for a record that a format of its own describes.
func (o object) isCall() bool {
	hasOwnFormat := func(f Format) bool { return f.Name != openAIName && (f.holds != nil && f.holds(o) || o.isLoggedBy(f)) }
	hasBoth := o.hasAny(requestKeys...) && o.hasAny(answerKeys...) || o.has("request", "error")
	isOtherKind := o.hasAny("role", "call_id", "probes", "chosen") // a message, a tool's result, a scenario or a preference
	return hasBoth && (o.listKey == "" || o.listKey == openAIKey) && !isOtherKind &&
		!slices.ContainsFunc(Formats, hasOwnFormat) && !o.endsWithAnswer()
}

func (o object) endsWithAnswer() bool {
	if len(o.messages) == 0 {
		return false
	}
	last, _ := listedMessage(o.messages[len(o.messages)-1].raw) // a fault is reported when the messages are read
	return last.role == conversation.Assistant
}

// callRecord has each thing under the names that applications give it.
type callRecord struct {
	Request, Input, Body, Response, Output, Completion, Choices json.RawMessage
	RequestBody                                                 json.RawMessage `json:"request_body"`
	ResponseBody                                                json.RawMessage `json:"response_body"`
	Model                                                       looseText
	Usage                                                       recordedUsage
	Timestamp, Time, TS, Created, StartTime                     moment
	CreatedAt                                                   moment `json:"created_at"`
	StartedAt                                                   moment `json:"start_time"`
	sessionNames
	Metadata json.RawMessage
}

type sessionNames struct {
	Session, SessionID, Conversation, ConversationID looseText
	SnakeSession                                     looseText `json:"session_id"`
	SnakeConversation                                looseText `json:"conversation_id"`
	Thread                                           looseText `json:"thread_id"`
	Chat                                             looseText `json:"chat_id"`
	User, UserID                                     looseText
	SnakeUser                                        looseText `json:"user_id"`
}

func (n sessionNames) name() string {
	return string(cmp.Or(n.SnakeConversation, n.ConversationID, n.Conversation, n.Thread, n.Chat, n.SnakeSession, n.SessionID, n.Session))
}

func (n sessionNames) user() string { return string(cmp.Or(n.SnakeUser, n.UserID, n.User)) }

// call takes an object for which isCall is true.
func (o object) call() tracedCall {
	var (
		r        callRecord
		metadata sessionNames
	)
	_ = json.Unmarshal(o.raw, &r) // each field takes any value
	_ = json.Unmarshal(r.Metadata, &metadata)
	call := tracedCall{
		session:  cmp.Or(r.name(), metadata.name()),
		user:     cmp.Or(r.user(), metadata.user()),
		time:     cmp.Or(r.StartTime, r.StartedAt, r.Timestamp, r.Time, r.TS, r.CreatedAt, r.Created),
		reported: conversation.ReportedCall{Model: string(r.Model), Usage: conversation.Usage(r.Usage)},
		input:    firstGiven(r.Request, r.RequestBody, r.Body),
		output:   firstGiven(r.Completion, r.Response, r.ResponseBody, r.Output),
	}
	if call.input == nil || o.listKey != "" { // the record itself is the request, with its tools and instructions
		call.input = o.asRequest()
	}
	if call.output == nil && r.Choices != nil {
		call.output = slices.Concat([]byte(`{"choices":`), r.Choices, []byte("}"))
	}
	return call
}

// asRequest has the messages, and the members that a provider's request has beside them.
func (o object) asRequest() json.RawMessage {
	var request struct {
		Messages     []json.RawMessage `json:"messages,omitempty"`
		Input        json.RawMessage   `json:"input,omitempty"`
		System       json.RawMessage   `json:"system,omitempty"`
		Instructions json.RawMessage   `json:"instructions,omitempty"`
		Tools        json.RawMessage   `json:"tools,omitempty"`
		Functions    json.RawMessage   `json:"functions,omitempty"`
		Previous     json.RawMessage   `json:"previous_response_id,omitempty"`
	}
	_ = json.Unmarshal(o.raw, &request) // each field takes any value
	for _, m := range o.messages {
		request.Messages = append(request.Messages, m.raw)
	}
	encoded, _ := json.Marshal(request) // parsed JSON always encodes
	return encoded
}

// addCall holds the first call back, because one by itself is a conversation whose indexes and faults go by its own list.
func (l *list) addCall(o object) error {
	if len(l.calls) == maxRecords {
		return atLine(o.line, errTooManyRecords)
	}
	if l.calls == nil {
		l.firstCall = o
	}
	stored, err := l.out.traces.scratch.storeCall(o.call(), item{line: o.line})
	l.calls = append(l.calls, stored)
	return err
}

func (l *list) emitCalls() error {
	if len(l.calls) == 1 && !l.out.hasOtherFiles && holdsMessages(l.firstCall) {
		return openAI.read(l.firstCall, openAI.into(l.out))
	}
	l.out.traces.add(l.calls, &openAI, l.out.file)
	return nil
}

package formats

import (
	"cmp"
	"slices"
	"sort"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

// messageNotes is what may stand beside a listed message's content, in our own exports and in other programs' files.
type messageNotes struct {
	Time, Timestamp, CreatedAt moment
	SnakeTime                  moment `json:"created_at"`
	Model                      looseText
	ResponseID                 looseText `json:"response_id"`
	// These may hold anything in another program's file.
	LangChain   json.RawMessage `json:"response_metadata"`
	Shortening  json.RawMessage
	OtherCalls  json.RawMessage `json:"other_calls"`
	SetupChange json.RawMessage `json:"setup_change"`
	Corrections json.RawMessage
}

// addTo leaves out whatever cannot be read.
func (n messageNotes) addTo(m message) message {
	m.time = cmp.Or(n.Time, n.Timestamp, n.CreatedAt, n.SnakeTime)
	_ = json.Unmarshal(n.Corrections, &m.corrections)
	if m.role != conversation.Assistant {
		return m
	}
	var langChain struct {
		Model     looseText
		ModelName looseText `json:"model_name"`
	}
	_ = json.Unmarshal(n.LangChain, &langChain)
	_ = json.Unmarshal(n.OtherCalls, &m.otherCalls)
	_ = json.Unmarshal(n.SetupChange, &m.setupChange)
	if err := json.Unmarshal(n.Shortening, &m.shortening); err != nil {
		m.shortening = nil
	}
	m.call.Model, m.call.ResponseID = string(cmp.Or(n.Model, langChain.ModelName, langChain.Model)), string(n.ResponseID)
	return m
}

// compact notes that from the next request on, a summary was sent in place of all the messages so far.
func (b *turnBuilder) compact(summary string) {
	b.shortening = &conversation.Shortening{From: len(b.messages), Summary: b.withinLimit(summary)}
}

// addOtherCall keeps a call that left no message on the bill, if it has a usage.
func (b *turnBuilder) addOtherCall(call conversation.ReportedCall) {
	if call.Usage != (conversation.Usage{}) {
		b.otherCalls = append(b.otherCalls, call)
	}
}

// noteRequest gives the last message, which is an assistant's, what m says of its request.
func (b *turnBuilder) noteRequest(m message) {
	answer := &b.last().logged
	// Two answers in a row make one message, and yet each was paid for.
	if m.call.Usage != (conversation.Usage{}) && m.call.Usage != answer.Usage {
		b.addOtherCall(answer.ReportedCall)
		answer.ReportedCall = m.call
	}
	answer.Model = cmp.Or(answer.Model, m.call.Model, b.model)
	answer.SetupChange = cmp.Or(answer.SetupChange, m.setupChange)
	b.otherCalls = append(b.otherCalls, m.otherCalls...)
	if s := m.shortening; s != nil && s.From >= 0 && s.From < len(b.places) {
		b.shortening = &conversation.Shortening{From: b.firstFrom(s.From), Summary: b.withinLimit(s.Summary), Call: s.Call}
	}
	if b.shortening != nil {
		answer.Shortening = b.shortening
		answer.Shortening.From = min(answer.Shortening.From, len(b.messages)-1)
	}
	answer.OtherCalls = append(answer.OtherCalls, b.otherCalls...)
	b.shortening, b.otherCalls = nil, nil
}

// firstFrom is the index of the first message that comes from an index of the file or a later one.
func (b *turnBuilder) firstFrom(source int) int {
	return sort.Search(len(b.messages), func(i int) bool { return b.messages[i].source >= source })
}

// noteLastCalls gives the last answer the other calls that came after it.
func (b *turnBuilder) noteLastCalls() {
	for _, m := range slices.Backward(b.messages) {
		if m.role == conversation.Assistant {
			m.logged.OtherCalls = append(m.logged.OtherCalls, b.otherCalls...)
			return
		}
	}
}

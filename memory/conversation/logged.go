package conversation

import (
	"cmp"
	"slices"
	"time"
)

// Logged is what a file or the watcher noted of a message besides its content. Its JSON is part of the stored format.
// All but the time and Afterwards is about the request that an assistant's message answered.
type Logged struct {
	// Time is zero if it is not known. An assistant's message has that of its request.
	Time time.Time `json:"time,omitzero"`
	ReportedCall
	// Shortening is set if the application changed how much of its history it sent, from this request on.
	Shortening *Shortening `json:"shortening,omitempty"`
	// SetupChange is nil if it had the conversation's instructions and tools.
	SetupChange *SetupChange `json:"setup_change,omitempty"`
	// OtherCalls were made at about this point and left no message, as those of sub-agents and of abandoned branches do.
	OtherCalls []ReportedCall `json:"other_calls,omitempty"`
	Afterwards
}

// ReportedCall is what a provider told an application of one call. Any of it may be missing.
type ReportedCall struct {
	// ResponseID tells a call that stands in several files from calls that only look alike.
	ResponseID string `json:"response_id,omitempty"`
	// Model is spelt as the provider spelt it.
	Model string `json:"model,omitempty"`
	Usage Usage  `json:"usage,omitzero"`
}

// CallKey is the same for a call wherever it stands. It has the input too, since a made-up log may number its calls from 1 in every file.
type CallKey struct {
	responseID string
	input      int
}

// Key is of use only if the call has a ResponseID.
func (c ReportedCall) Key() CallKey {
	return CallKey{responseID: c.ResponseID, input: c.Usage.InputTokens}
}

// Shortening says that an application sent only the messages from an index on.
type Shortening struct {
	From int `json:"from"`
	// Summary is the new text that stood for the messages before. If it is empty, any earlier summary stayed.
	Summary string `json:"summary,omitempty"`
	// Call is the one that wrote the summary, if that is known.
	Call ReportedCall `json:"call,omitzero"`
}

// SummaryCall is the one that wrote the summary which is new in the request for this answer. It is zero if that is not known.
func (m *Message) SummaryCall() ReportedCall {
	switch {
	case m.Sent != nil && m.Sent.SummaryCall != nil:
		return m.Sent.SummaryCall.Answer.ReportedCall
	case m.Shortening != nil:
		return m.Shortening.Call
	}
	return ReportedCall{}
}

// IsZero reports whether nothing was noted.
func (l Logged) IsZero() bool {
	return l.Time.IsZero() && l.ReportedCall == ReportedCall{} && l.Shortening == nil && l.SetupChange == nil && l.OtherCalls == nil && l.isZero()
}

// ShowsWhatWasSent reports whether the conversation is a recording of real requests, and not just of what was said.
func (t Transcript) ShowsWhatWasSent() bool {
	return slices.ContainsFunc(t, func(m *Message) bool { return m.Sent != nil || m.Shortening != nil || m.Usage.InputTokens > 0 })
}

// Saved returns the messages as a file holds them. Of a watched prompt that is where its history started, any new summary,
// and any change of setup.
func (t Transcript) Saved() []SavedMessage {
	saved, before := make([]SavedMessage, len(t)), &SentPrompt{}
	var first *SentPrompt
	for i, m := range t {
		saved[i] = SavedMessage{ChatMessage: m.Chat(), Logged: m.Logged}
		if m.Sent == nil {
			continue
		}
		first = cmp.Or(first, m.Sent)
		saved[i].SetupChange = m.setupChange(first)
		switch sent := m.Sent; {
		case sent.SummaryCall != nil, sent.Summary != before.Summary:
			saved[i].Shortening = &Shortening{From: sent.Start(), Summary: sent.Summary, Call: m.SummaryCall()}
		case sent.Start() != before.Start():
			saved[i].Shortening = &Shortening{From: sent.Start()}
		}
		before = m.Sent
	}
	return saved
}

package chat

import (
	"errors"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
)

// entry is one event in a chat's log. Settings may stand beside any other field, and Fold beside Noted.
// These JSON names, and those of the memory types inside, are the stored format.
type entry struct {
	// Settings apply to this entry and to those after it.
	Settings *memory.Settings `json:"settings,omitempty"`

	Exchange     *exchange          `json:"exchange,omitempty"`
	Fold         *summaryChange     `json:"fold,omitempty"`  // the summary call of the last turn
	Noted        *memory.NoteUpdate `json:"noted,omitempty"` // and its call for notes
	Extra        *extra             `json:"extra,omitempty"`
	Abandoned    []memory.Call      `json:"abandoned,omitempty"`  // the calls of a turn that got no reply
	Unanswered   *exchange          `json:"unanswered,omitempty"` // and, beside them, what it sent
	Edit         *memory.Edit       `json:"edit,omitempty"`
	DiscardEdits bool               `json:"discard_edits,omitempty"`
	Undo         bool               `json:"undo,omitempty"`
	Track        []formats.Probe    `json:"track,omitempty"`
	Untrack      []formats.Probe    `json:"untrack,omitempty"`
	Spent        []LabCall          `json:"spent,omitempty"`   // by comparisons, sweeps and questions
	Watched      *recording.Entry   `json:"watched,omitempty"` // a call of a watched application
}

func (e entry) calls() []memory.Call {
	turn := memory.Turn{Noted: e.Noted}
	if e.Fold != nil {
		turn.Fold = &e.Fold.Summary
	}
	if x := e.Exchange; x != nil {
		turn.Recall, turn.Steps, turn.Call = x.Recall, x.Steps, x.Call
		for _, r := range x.Earlier {
			turn.EarlierRequests = append(turn.EarlierRequests, memory.Request{Call: r.Call, Preparation: r.Prepared.callOnly()})
		}
		turn.Prepared = new(x.Prepared.callOnly())
	}
	calls := append(turn.Calls(), e.Abandoned...)
	if e.Extra != nil {
		calls = append(calls, e.Extra.call())
	}
	for _, spend := range e.Spent {
		calls = append(calls, spend.Call)
	}
	return calls
}

// tokens adds up the entry's calls, less those that the cache answered.
func (e entry) tokens() (total int) {
	for _, call := range e.calls() {
		if !call.Cached {
			total += call.Tokens() + call.RetriedTokens()
		}
	}
	return total
}

// exchange keeps a turn's prompt as the bounds of the messages in it, never as their text.
type exchange struct {
	Input     string    `json:"input"`
	InputTime time.Time `json:"input_time,omitzero"`
	MessageID string    `json:"message_id,omitempty"`
	Reply     string    `json:"reply"`
	Raw       string    `json:"raw,omitempty"`
	// Rest takes the place of Reply in a turn that uses tools or was logged with more than its text. It holds every message after Input.
	Rest []memory.SavedMessage `json:"rest,omitempty"`
	// Earlier are the requests before the last. Prepared is set if the last did not find memory as Before has it.
	Earlier  []loggedRequest    `json:"earlier,omitempty"`
	Prepared *preparationChange `json:"prepared,omitempty"`
	NoReply  bool               `json:"no_reply,omitempty"`
	// RawIsInline stands for a Raw that is just the reply and the summary of After, as memory.InlineReply writes them.
	RawIsInline bool           `json:"raw_is_inline,omitempty"`
	Recall      *memory.Recall `json:"recall,omitempty"`
	Steps       []memory.Step  `json:"steps,omitempty"`
	NoSummary   bool           `json:"no_summary,omitempty"`
	Stopped     bool           `json:"stopped,omitempty"`
	Before      stateChange    `json:"before"`
	After       stateChange    `json:"after"`
	Parts       memory.Parts   `json:"parts"`
	FullHistory int            `json:"full_history"`
	Call        memory.Call    `json:"call"`
}

// charges returns the charges for an exchange that got no reply. logged is the state before it.
func (x *exchange) charges(logged memory.Memory) ([]Charge, error) {
	before, err := x.Before.applyTo(logged)
	t := memory.Turn{Before: before, Recall: x.Recall, Steps: x.Steps, Call: x.Call}
	_, requestsErr := x.restoreRequests(&t)
	t.After = t.Before
	input, noReply := memory.NewMessage(memory.User, x.Input), memory.NewMessage(memory.Assistant, "")
	t.After.Transcript = slices.Clip(t.Before.Transcript).Append(input, noReply)
	return turnCharges(&t, Abandoned), errors.Join(err, requestsErr)
}

// extra is a memory call that belongs to no turn. One of its pointers is set.
type extra struct {
	Occasion  Occasion           `json:"occasion"`
	Summary   *summaryChange     `json:"summary,omitempty"`
	Notes     *memory.NoteUpdate `json:"notes,omitempty"`
	Embedding *memory.Embedding  `json:"embedding,omitempty"`
}

func (x *extra) call() memory.Call {
	switch {
	case x.Notes != nil:
		return x.Notes.Call
	case x.Embedding != nil:
		return x.Embedding.Call
	}
	return x.Summary.Call
}

// charge returns the charge for the call. logged is the state before it.
func (x *extra) charge(logged memory.Memory) (Charge, error) {
	switch {
	case x.Notes != nil:
		return notesCharge(logged, x.Notes, x.Occasion), nil
	case x.Embedding != nil:
		return embeddingCharge(logged, x.Embedding, x.Occasion), nil
	}
	summary, err := x.Summary.applyTo(logged)
	return SummaryCharge(logged, summary, x.Occasion), err
}

// current is the part of a chat that each write replaces.
type current struct {
	Settings memory.Settings `json:"settings"`
	// State is relative to the last one in the log.
	State       stateChange    `json:"state"`
	Named       bool           `json:"named,omitempty"`
	Replayed    *memory.Recall `json:"replayed,omitempty"`
	Unembedded  int            `json:"unembedded,omitempty"`
	Stamp       int64          `json:"stamp"`
	Offline     bool           `json:"offline,omitempty"`
	LastRecall  int            `json:"last_recall,omitempty"`
	AnswersSize int            `json:"answers_size,omitempty"`
	Watched     bool           `json:"watched,omitempty"`
	Begun       []begunCall    `json:"begun,omitempty"`
}

// withSettings adds the settings to e if they are not the ones that the log has.
func (c *Chat) withSettings(s *memory.Settings, e entry) entry {
	if c.logged.Settings == nil || *c.logged.Settings != *s {
		e.Settings = s
	}
	return e
}

func (c *Chat) exchangeEntry(t memory.Turn) entry {
	x := &exchange{
		Input: t.Input().Content, InputTime: t.Input().Time, MessageID: t.MessageID, Reply: t.Reply().Content, Raw: t.Raw,
		Recall: t.Recall, Steps: t.Steps, NoSummary: t.NoSummary, Stopped: t.Stopped,
		Before: changeFrom(c.logged, t.Before), NoReply: t.Unanswered,
		Parts: t.Parts, FullHistory: t.FullHistory, Call: t.Call,
	}
	x.After = changeFrom(x.logRequests(t), t.After)
	if rest := t.Messages()[1:]; len(rest) > 1 || rest[0].UsesTools() || !rest[0].IsZero() {
		x.Reply, x.Rest = "", memory.Transcript(rest).Saved()
	}
	if t.Raw != "" && t.Raw == inlineOutput(x.Reply, t.After) {
		x.Raw, x.RawIsInline = "", true
	}
	return c.withSettings(t.Before.Settings, entry{Exchange: x})
}

func inlineOutput(reply string, after memory.Memory) string {
	return memory.InlineReply(reply, after.Summary.Text+after.Summary.Dropped)
}

// messages returns new ones for the turn.
func (x *exchange) messages() []*memory.Message {
	messages := []*memory.Message{memory.NewMessage(memory.User, x.Input)}
	messages[0].Time = x.InputTime
	for _, m := range x.Rest {
		messages = append(messages, m.Message())
	}
	if x.Rest == nil {
		messages = append(messages, memory.NewMessage(memory.Assistant, x.Reply))
	}
	return messages
}

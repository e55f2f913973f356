package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/transcript"
)

// entry is one event in a chat's log. Settings may stand beside any other field, and Fold beside Noted.
// These JSON names, and those of the memory types inside, are the stored format.
type entry struct {
	// Settings apply to this entry and to those after it.
	Settings *memory.Settings `json:"settings,omitempty"`

	Exchange     *exchange          `json:"exchange,omitempty"`
	Fold         *memory.Summary    `json:"fold,omitempty"`  // the summary call of the last turn
	Noted        *memory.NoteUpdate `json:"noted,omitempty"` // and its call for notes
	Extra        *extra             `json:"extra,omitempty"`
	Abandoned    []memory.Call      `json:"abandoned,omitempty"`  // the calls of a turn that got no reply
	Unanswered   *exchange          `json:"unanswered,omitempty"` // and, beside them, what it sent
	Edit         *memory.Edit       `json:"edit,omitempty"`
	DiscardEdits bool               `json:"discard_edits,omitempty"`
	Undo         bool               `json:"undo,omitempty"`
	Track        []transcript.Probe `json:"track,omitempty"`
	Untrack      []transcript.Probe `json:"untrack,omitempty"`
	Spent        []lab.Spend        `json:"spent,omitempty"` // by comparisons, sweeps and questions
}

// tokens adds up the entry's calls, less those that the cache answered.
func (e entry) tokens() (total int) {
	turn := memory.Turn{Fold: e.Fold, Noted: e.Noted}
	if x := e.Exchange; x != nil {
		turn.Recall, turn.Steps, turn.Call = x.Recall, x.Steps, x.Call
	}
	calls := append(turn.Calls(), e.Abandoned...)
	if e.Extra != nil {
		calls = append(calls, e.Extra.charge(memory.Memory{}).Call)
	}
	for _, spend := range e.Spent {
		calls = append(calls, spend.Call)
	}
	for _, call := range calls {
		if !call.Cached {
			total += call.Tokens() + call.RetriedTokens()
		}
	}
	return total
}

// exchange keeps a turn's prompt as the bounds of the messages in it, never as their text.
type exchange struct {
	Input       string         `json:"input"`
	MessageID   string         `json:"message_id,omitempty"`
	Reply       string         `json:"reply"`
	Raw         string         `json:"raw,omitempty"`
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

// charges opens the calls of an exchange that got no reply. logged is the state before it.
func (x *exchange) charges(logged memory.Memory) []Charge {
	t := memory.Turn{Before: x.Before.applyTo(logged), Recall: x.Recall, Steps: x.Steps, Call: x.Call}
	t.After = t.Before
	t.After.Transcript = slices.Clip(t.Before.Transcript).Append(memory.NewMessage(memory.User, x.Input), memory.NewMessage(memory.Assistant, ""))
	return turnCharges(&t, Abandoned)
}

// extra is a memory call that belongs to no turn. One of its pointers is set.
type extra struct {
	Occasion  Occasion           `json:"occasion"`
	Summary   *memory.Summary    `json:"summary,omitempty"`
	Notes     *memory.NoteUpdate `json:"notes,omitempty"`
	Embedding *memory.Embedding  `json:"embedding,omitempty"`
}

func (x *extra) charge(m memory.Memory) Charge {
	switch {
	case x.Notes != nil:
		return notesCharge(m, x.Notes, x.Occasion)
	case x.Embedding != nil:
		return embeddingCharge(m, x.Embedding, x.Occasion)
	}
	return SummaryCharge(m, x.Summary, x.Occasion)
}

// current is the part of a chat that each write replaces.
type current struct {
	Settings memory.Settings `json:"settings"`
	// State is relative to the last one in the log.
	State      stateChange    `json:"state"`
	Named      bool           `json:"named,omitempty"`
	Replayed   *memory.Recall `json:"replayed,omitempty"`
	Unembedded int            `json:"unembedded,omitempty"`
	Stamp      int64          `json:"stamp"`
	Offline    bool           `json:"offline,omitempty"`
	LastRecall int            `json:"last_recall,omitempty"`
}

// under adds the settings to e if they are not the ones that the log has.
func (c *Chat) under(s *memory.Settings, e entry) entry {
	if c.logged.Settings == nil || *c.logged.Settings != *s {
		e.Settings = s
	}
	return e
}

func (c *Chat) exchangeEntry(t memory.Turn) entry {
	return c.under(t.Before.Settings, entry{Exchange: &exchange{
		Input: t.Input().Content, MessageID: t.MessageID, Reply: t.Reply().Content, Raw: t.Raw,
		Recall: t.Recall, Steps: t.Steps, NoSummary: t.NoSummary, Stopped: t.Stopped,
		Before: changeFrom(c.logged, t.Before), After: changeFrom(t.Before, t.After),
		Parts: t.Parts, FullHistory: t.FullHistory, Call: t.Call,
	}})
}

// apply is the only way in which a chat's history changes, when it happens and when it is loaded.
// An exchange takes its messages from known if they are there, with the counts that they hold.
func (c *Chat) apply(e entry, known memory.Transcript) error {
	if e.Settings != nil {
		c.logged.Settings = e.Settings
	}
	switch {
	case e.Exchange != nil && c.logged.Settings != nil:
		c.applyExchange(e.Exchange, known)
	case (e.Fold != nil || e.Noted != nil) && c.Last() != nil:
		turn := c.Last().Settled(e.Fold, e.Noted)
		c.History[len(c.History)-1], c.logged = &turn, turn.After
	case e.Extra != nil && c.logged.Settings != nil:
		c.extras = append(c.extras, e.Extra.charge(c.logged))
	case e.Unanswered != nil && c.logged.Settings != nil:
		c.extras = append(c.extras, e.Unanswered.charges(c.logged)...)
	case e.Abandoned != nil:
		for _, call := range e.Abandoned {
			c.extras = append(c.extras, Charge{Call: call, Occasion: Abandoned, Turn: len(c.History) + 1})
		}
	case e.Spent != nil:
		for _, spend := range e.Spent {
			c.extras = append(c.extras, Charge{Call: spend.Call, Occasion: InLab, Turn: len(c.History), Output: spend.Output})
		}
	case e.Track != nil:
		c.Probes = slices.Concat(c.Probes, e.Track)
	case e.Untrack != nil:
		c.Probes = slices.DeleteFunc(slices.Clone(c.Probes), func(p transcript.Probe) bool { return slices.ContainsFunc(e.Untrack, p.Equal) })
	case e.Edit != nil:
		c.edits = append(c.edits, *e.Edit)
	case e.DiscardEdits:
		c.edits, c.editsSince = nil, len(c.History)
	case e.Undo && c.Last() != nil:
		c.extras = append(c.extras, turnCharges(c.Last(), Undone)...)
		// Older snapshots still read the messages beyond the cut, so the next append must copy.
		c.logged.Transcript = slices.Clip(c.Last().Before.Transcript)
		c.History, c.before = c.History[:len(c.History)-1], slices.Clip(c.before[:len(c.History)-1])
		c.edits, c.editsSince = c.editsUpTo(len(c.History)), min(c.editsSince, len(c.History))
		c.Probes = c.probesUpTo(len(c.History))
	default:
		return errors.New("it is of an unknown kind or out of order")
	}
	return nil
}

func (c *Chat) applyExchange(x *exchange, known memory.Transcript) {
	before := x.Before.applyTo(c.logged)
	after := x.After.applyTo(before)
	if end := len(before.Transcript) + 2; len(known) >= end {
		after.Transcript = known[:end]
	} else {
		after.Transcript = before.Transcript.Append(memory.NewMessage(memory.User, x.Input), memory.NewMessage(memory.Assistant, x.Reply))
	}
	var totals Totals
	if n := len(c.History); n > 0 {
		totals = c.before[n-1].with(c.Last())
	}
	c.before = append(c.before, totals)
	c.History = append(c.History, &memory.Turn{
		Before: before, After: after, Recall: x.Recall, Steps: x.Steps, Parts: x.Parts, FullHistory: x.FullHistory,
		Call: x.Call, Raw: x.Raw, MessageID: x.MessageID, Stopped: x.Stopped, NoSummary: x.NoSummary,
	})
	c.logged = after
}

func decode(r Record) (*Chat, error) {
	c := newChat(r.Head, memory.DefaultSettings())
	for i, data := range r.Log {
		var e entry
		err := json.Unmarshal(data, &e)
		if err == nil {
			err = c.apply(e, nil)
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of chat %s cannot be read: %w", i+1, r.ID, err)
		}
	}
	now := current{Settings: memory.DefaultSettings()} // for those that are newer than the chat
	if err := json.Unmarshal(r.Current, &now); err != nil {
		return nil, fmt.Errorf("chat %s cannot be read: %w", r.ID, err)
	}
	c.Settings, c.named, c.Replayed, c.Unembedded = now.Settings, now.Named, now.Replayed, now.Unembedded
	c.Stamp, c.offline, c.LastRecall = now.Stamp, now.Offline, now.LastRecall
	c.Memory = now.State.applyTo(c.logged)
	c.Memory.Settings = memory.New(now.Settings).Settings
	return c, nil
}

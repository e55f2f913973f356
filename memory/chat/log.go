package chat

import (
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
	"memplay/memory/policy"
)

// entry is one event in a chat's log. Settings may stand beside any other field.
// These JSON names, and those of the memory types inside, are the stored format.
type entry struct {
	// Settings apply to this entry and to those after it.
	Settings *storedSettings `json:"settings,omitempty"`

	Exchange *exchange `json:"exchange,omitempty"`
	// Updates are what the steps wrote after the last turn.
	Updates      []loggedUpdate   `json:"updates,omitempty"`
	Extra        *extra           `json:"extra,omitempty"`
	Abandoned    []memory.Call    `json:"abandoned,omitempty"`  // the calls of a turn that got no reply
	Unanswered   *exchange        `json:"unanswered,omitempty"` // and, beside them, what it sent
	Edit         *memory.Edit     `json:"edit,omitempty"`
	DiscardEdits bool             `json:"discard_edits,omitempty"`
	Undo         bool             `json:"undo,omitempty"`
	Track        []formats.Probe  `json:"track,omitempty"`
	Untrack      []formats.Probe  `json:"untrack,omitempty"`
	Spent        []LabCall        `json:"spent,omitempty"`   // by comparisons, sweeps and questions
	Watched      *recording.Entry `json:"watched,omitempty"` // a call of a watched application
	// Afterwards replaces the record of what has happened since the last turn.
	Afterwards *conversation.Afterwards `json:"afterwards,omitempty"`
	// Erased are calls whose texts have been removed.
	Erased []erasedCall `json:"erased,omitempty"`
	olderEntry
}

// storedSettings are read over the defaults, which so stand for any that were added later.
type storedSettings struct{ memory.Settings }

func (s *storedSettings) UnmarshalJSON(object []byte) error {
	s.Settings = policy.Defaults()
	return s.Settings.UnmarshalJSON(object)
}

// extra is a call of a step's that belongs to no turn.
type extra struct {
	Occasion Occasion     `json:"occasion"`
	Update   loggedUpdate `json:"update"`
	olderExtra
}

func (e entry) calls() []memory.Call {
	calls, updates := slices.Clone(e.Abandoned), slices.Clone(e.Updates)
	if x := e.Exchange; x != nil {
		updates = append(updates, x.Lookups...)
		for _, r := range x.Requests {
			calls, updates = append(calls, r.Call), append(updates, r.Updates...)
		}
		for _, step := range x.AgentSteps {
			calls = append(calls, step.Call)
		}
	}
	if e.Extra != nil {
		updates = append(updates, e.Extra.Update)
	}
	for _, u := range updates {
		calls = append(calls, u.Call)
	}
	for _, paid := range e.Spent {
		calls = append(calls, paid.Call)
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

// current is the part of a chat that each write replaces.
type current struct {
	Settings storedSettings `json:"settings"`
	// State is relative to the last one in the log.
	State       stateChange    `json:"state"`
	Named       bool           `json:"named,omitempty"`
	Lookups     []loggedUpdate `json:"lookups,omitempty"`
	Unembedded  int            `json:"unembedded,omitempty"`
	Stamp       int64          `json:"stamp"`
	Offline     bool           `json:"offline,omitempty"`
	LastRecall  int            `json:"last_recall,omitempty"`
	AnswersSize int            `json:"answers_size,omitempty"`
	Watched     bool           `json:"watched,omitempty"`
	Begun       []begunCall    `json:"begun,omitempty"`
	olderCurrent
}

// withSettings adds the settings to e if they are not the ones that the log has.
func (c *Chat) withSettings(s *memory.Settings, e entry) entry {
	if c.logged.Settings == nil || *c.logged.Settings != *s {
		e.Settings = &storedSettings{Settings: *s}
	}
	return e
}

type erasedCall struct {
	memory.Call
	Turn int `json:"turn"`
}

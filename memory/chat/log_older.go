package chat

import (
	"slices"

	"memplay/memory"
	"memplay/memory/policy"
)

// Formats 1 to 3 had a field for each kind of memory, and kept a turn's last request apart from the others.
// Each type here has those fields of one of today's types. They are read and converted, and never written.

type olderEntry struct {
	Fold  *loggedUpdate `json:"fold,omitempty"`
	Noted *olderNotes   `json:"noted,omitempty"`
}

func (e *entry) upgrade() {
	if e.Fold != nil {
		e.Updates = append(e.Updates, asSummary(*e.Fold))
	}
	if e.Noted != nil {
		e.Updates = append(e.Updates, e.Noted.update())
	}
	e.Exchange.upgrade()
	e.Unanswered.upgrade()
	switch x := e.Extra; {
	case x == nil:
	case x.Summary != nil:
		x.Update = asSummary(*x.Summary)
	case x.Notes != nil:
		x.Update = x.Notes.update()
	case x.Embedding != nil:
		x.Update = asLookups(&policy.Recall{Ranking: memory.Ranking{Embedding: x.Embedding}})[0]
	}
}

type olderExtra struct {
	Summary   *loggedUpdate     `json:"summary,omitempty"`
	Notes     *olderNotes       `json:"notes,omitempty"`
	Embedding *memory.Embedding `json:"embedding,omitempty"`
}

type olderExchange struct {
	Recall  *policy.Recall  `json:"recall,omitempty"`
	Earlier []loggedRequest `json:"earlier,omitempty"`
	olderRequest
	Parts       memory.Parts `json:"parts,omitempty"`
	FullHistory int          `json:"full_history,omitempty"`
	Call        memory.Call  `json:"call,omitzero"`
}

// upgrade takes an exchange that may be nil.
func (x *exchange) upgrade() {
	if x == nil || x.Requests != nil {
		return
	}
	x.Before.upgrade()
	x.After.upgrade()
	x.Lookups = asLookups(x.Recall)
	last := loggedRequest{olderRequest: x.olderRequest, Parts: x.Parts, FullHistory: x.FullHistory, Call: x.Call}
	x.Requests = slices.Concat(x.Earlier, []loggedRequest{last})
	for i := range x.Requests {
		x.Requests[i].upgrade()
	}
}

type olderRequest struct {
	Prepared *struct {
		State stateChange `json:"state"`
		// Folded stands for a Fold that is just the summary of State.
		Folded bool          `json:"folded"`
		Fold   *loggedUpdate `json:"fold"`
	} `json:"prepared,omitempty"`
	// stateIsBeforeUpdates is true if State is a change to the request before, without the updates.
	stateIsBeforeUpdates bool
}

func (r *loggedRequest) upgrade() {
	prepared := r.Prepared
	if prepared == nil {
		return
	}
	prepared.State.upgrade()
	r.State, r.stateIsBeforeUpdates = &prepared.State, true
	if prepared.Folded {
		prepared.Fold = prepared.State.Summary
	}
	if prepared.Fold != nil {
		r.Updates = []loggedUpdate{asSummary(*prepared.Fold)}
	}
}

type olderState struct {
	NotesKept  int          `json:"notes_kept,omitempty"`
	NotesAdded []olderNotes `json:"notes_added,omitempty"`
}

func (c *stateChange) upgrade() {
	if c.Summary != nil && (c.Summary.Update != memory.Update{} || c.Summary.TextDelta != nil) { // an empty one is no summary
		*c.Summary = asSummary(*c.Summary)
	}
	if c.NotesKept+len(c.NotesAdded) == 0 {
		return
	}
	notes := historyChange{Step: string(policy.PartNotes), Kept: c.NotesKept}
	for _, added := range c.NotesAdded {
		notes.Added = append(notes.Added, added.update())
	}
	c.Histories = []historyChange{notes}
}

type olderCurrent struct {
	Replayed *policy.Recall `json:"replayed,omitempty"`
}

func (c *current) upgrade() {
	c.State.upgrade()
	c.Lookups = append(c.Lookups, asLookups(c.Replayed)...)
}

type olderNotes struct {
	From    int           `json:"from"`
	To      int           `json:"to"`
	Known   []memory.Note `json:"known"`
	Output  string        `json:"output"`
	Changes []memory.Note `json:"changes"`
	Call    memory.Call   `json:"call"`
}

func (n olderNotes) update() loggedUpdate {
	return loggedUpdate{Update: memory.Update{
		Step: string(policy.PartNotes), From: n.From, To: n.To, Call: n.Call,
		Previous: memory.NoteLines(n.Known), Output: n.Output, Text: memory.NoteLines(n.Changes),
	}}
}

func asSummary(u loggedUpdate) loggedUpdate {
	u.Step = memory.SummaryStep
	return u
}

// asLookups takes a search that may be nil.
func asLookups(r *policy.Recall) []loggedUpdate {
	if r == nil {
		return nil
	}
	return []loggedUpdate{{Update: r.Update()}}
}

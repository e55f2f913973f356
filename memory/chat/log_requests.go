package chat

import (
	"errors"

	"memplay/memory"
)

// loggedRequest is a memory.Request in the log.
type loggedRequest struct {
	Message     int                `json:"message"`
	Prepared    *preparationChange `json:"prepared,omitempty"`
	Parts       memory.Parts       `json:"parts"`
	FullHistory int                `json:"full_history"`
	Call        memory.Call        `json:"call"`
}

// preparationChange is how a request's memory differs from that of the request before it in the turn. It is nil if it does not.
type preparationChange struct {
	State stateChange `json:"state"`
	// Folded stands for a Fold that is just the summary of State.
	Folded bool           `json:"folded,omitempty"`
	Fold   *summaryChange `json:"fold,omitempty"`
}

func preparationChangeFrom(old memory.Memory, p memory.Preparation) *preparationChange {
	if p.State == old.State && p.Fold == nil {
		return nil
	}
	now := old
	now.State = p.State
	c := &preparationChange{State: changeFrom(old, now)}
	c.Folded = p.Fold != nil && *p.Fold == p.Summary && c.State.Summary != nil
	if !c.Folded {
		c.Fold = summaryChangeFrom(old, p.Fold)
	}
	return c
}

func (c *preparationChange) applyTo(old memory.Memory) (memory.Preparation, error) {
	if c == nil {
		return memory.Preparation{State: old.State}, nil
	}
	now, stateErr := c.State.applyTo(old)
	fold, foldErr := c.Fold.applyTo(old)
	if c.Folded {
		fold = new(now.Summary)
	}
	return memory.Preparation{State: now.State, Fold: fold}, errors.Join(stateErr, foldErr)
}

// callOnly has the summary call, if there was one, without its texts.
func (c *preparationChange) callOnly() (p memory.Preparation) {
	switch {
	case c == nil:
	case c.Folded && c.State.Summary != nil:
		p.Fold = &c.State.Summary.Summary
	case c.Fold != nil:
		p.Fold = &c.Fold.Summary
	}
	return p
}

// logRequests fills in the turn's requests, and returns memory as the last of them found it.
func (x *exchange) logRequests(t memory.Turn) memory.Memory {
	m := t.Before
	for _, r := range t.EarlierRequests {
		prepared := preparationChangeFrom(m, r.Preparation)
		x.Earlier = append(x.Earlier, loggedRequest{
			Message: r.Message, Prepared: prepared, Parts: r.Parts, FullHistory: r.FullHistory, Call: r.Call,
		})
		m.State = r.State
	}
	last := t.LastRequest().Preparation
	x.Prepared = preparationChangeFrom(m, last)
	m.State = last.State
	return m
}

// restoreRequests undoes logRequests, for a turn that has its Before.
func (x *exchange) restoreRequests(t *memory.Turn) (memory.Memory, error) {
	m := t.Before
	for _, r := range x.Earlier {
		prepared, err := r.Prepared.applyTo(m)
		if err != nil {
			return m, err
		}
		t.EarlierRequests = append(t.EarlierRequests, memory.Request{
			Message: r.Message, Preparation: prepared, Parts: r.Parts, FullHistory: r.FullHistory, Call: r.Call,
		})
		m.State = prepared.State
	}
	last, err := x.Prepared.applyTo(m)
	if last.State != t.Before.State || last.Fold != nil {
		t.Prepared = &last
	}
	m.State = last.State
	return m, err
}

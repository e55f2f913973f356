package recording

import (
	"slices"

	"memplay/memory/conversation"
)

// mostPromptBytes bounds the work on one conversation's entries, since a small delta can stand for a large text.
const mostPromptBytes = 1 << 30

// Of makes a recording of entries that come from a file, and so may hold anything.
func Of(entries []*Entry) (r *Recording, err error) {
	r = &Recording{}
	size := 0
	for _, e := range entries {
		if e == nil || !e.isWellFormed() {
			return nil, errMisfit
		}
		for _, piece := range e.PromptDelta {
			size += min(max(0, piece.To-piece.From), mostPromptBytes)
		}
		if size > mostPromptBytes {
			return nil, errMisfit
		}
		if r, err = r.With(e); err != nil {
			return nil, err
		}
	}
	r, _ = r.Arranged()
	return r, nil
}

func (e *Entry) isWellFormed() bool {
	isSaid := func(m conversation.ChatMessage) bool {
		return m.Role == conversation.User || m.Role == conversation.Assistant || m.Role == conversation.Tool
	}
	opensWithInput := e.Keep > 0 || len(e.Said) > 0 && e.Said[0].Role == conversation.User || e.IsSideCall && len(e.Said) == 0
	return min(e.Keep, e.Resumes, e.Summary) >= 0 && (e.BareInput == nil || e.BareInput.Index >= 0) && opensWithInput &&
		e.Answer.Role == conversation.Assistant && !slices.ContainsFunc(e.Said, func(m conversation.ChatMessage) bool { return !isSaid(m) })
}

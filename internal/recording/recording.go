// Package recording holds what was seen of one conversation of a watched application: its messages, and every call with its prompt.
package recording

import (
	"errors"
	"slices"

	"memplay/internal/textdelta"
	"memplay/memory"
)

// Recording is never written to once it is shared: its methods return a new one. The zero value is empty.
type Recording struct {
	// Transcript ends with an answer, unless it is empty. Each answer that was seen has its prompt.
	Transcript memory.Transcript
	Calls      []*Call

	// said is Transcript with the changes that Arranged has yet to take in. The first unchanged of its messages are Transcript's.
	said      []*memory.Message
	unchanged int
	// The prompts of requests and of calls aside have little in common, so each kind is stored against its own last one.
	lastRequest, lastAside lastPrompt
}

type lastPrompt struct {
	lines string
	sent  *memory.SentPrompt
}

func (r *Recording) lastPromptLike(a Addition) *lastPrompt {
	if a.Aside {
		return &r.lastAside
	}
	return &r.lastRequest
}

// EntryFor returns what to store for an addition.
func (r *Recording) EntryFor(a Addition) *Entry {
	return &Entry{Addition: a, PromptDelta: textdelta.Make(r.lastPromptLike(a).lines, a.Prompt.asLines())}
}

var errMisfit = errors.New("a recorded call does not fit its conversation")

// With returns the recording with one more call. Its Transcript stays behind until Arranged is called, so that a log is read in one pass.
func (r Recording) With(e *Entry) (*Recording, error) {
	last := r.lastPromptLike(e.Addition)
	lines, err := e.PromptDelta.Apply(last.lines)
	if err != nil {
		return nil, err
	}
	prompt, err := promptFromLines(lines)
	if err != nil {
		return nil, err
	}
	at := e.Keep + len(e.Said)
	overshoots := func(s Stretch) bool { return s.To > at }
	if e.Follows != len(r.Calls) || e.Keep > len(r.said) || e.Summary > len(r.Calls) || slices.ContainsFunc(prompt.Stretches, overshoots) {
		return nil, errMisfit
	}
	call := &Call{Details: e.Details, Kind: Other, Sent: sentPrompt(prompt, last.sent), Summary: e.Summary, answer: e.Answer.Message()}
	call.Sent.At, call.Sent.Remarks = at, e.Remarks
	*last = lastPrompt{lines: lines, sent: call.Sent}
	if e.Aside {
		call.conversation = r.said
	} else {
		r.takeBackFrom(e.Keep)
		r.noteSummaryOf(call)
		r.addRequest(call, e.Said)
	}
	r.Calls = append(r.Calls, call)
	return &r, nil
}

// sentPrompt shares the texts that the prompt before had too, with their token counts. before may be nil.
func sentPrompt(p Prompt, before *memory.SentPrompt) *memory.SentPrompt {
	sent, known := &memory.SentPrompt{Tools: p.Tools}, map[textKey]*memory.Message{}
	if before != nil {
		if before.Tools == p.Tools {
			sent.Tools = before.Tools
		}
		for _, s := range before.Stretches {
			if s.Other != nil {
				known[keyOf(s.Other)] = s.Other
			}
		}
	}
	end := 0
	for _, s := range p.Stretches {
		stretch := memory.Stretch{From: max(end, s.From), To: max(end, s.To), HoldsSummary: s.HoldsSummary}
		if s.Other != nil {
			stretch.Other = s.Other.Message()
			if same := known[keyOf(stretch.Other)]; same != nil {
				stretch.Other = same
			}
		}
		sent.Stretches, end = append(sent.Stretches, stretch), stretch.To
	}
	return sent
}

type textKey struct {
	role         memory.Role
	text, callID string
}

func keyOf(m *memory.Message) textKey {
	return textKey{role: m.Role, text: m.Readable(), callID: m.CallID}
}

// takeBackFrom removes the messages from an index on. The calls that they answered stay, as Replaced.
func (r *Recording) takeBackFrom(index int) {
	if index == len(r.said) {
		return
	}
	r.Calls = slices.Clone(r.Calls)
	for i, c := range r.Calls {
		if c.Kind == Request && c.Sent.At >= index {
			r.Calls[i] = c.as(Replaced, r.said)
		}
	}
	r.said, r.unchanged = slices.Clip(r.said[:index]), min(r.unchanged, index)
}

// noteSummaryOf gives a new request the summary that it holds, and marks the call that wrote it.
func (r *Recording) noteSummaryOf(request *Call) {
	if request.Summary == 0 {
		return
	}
	writer := r.Calls[request.Summary-1]
	request.Sent.Summary = writer.answer.Content
	if before := r.LastRequest(); before == nil || before.Summary != request.Summary {
		request.Sent.SummaryCall = new(r.Whole(writer))
	}
	if writer.Kind == Other || writer.Kind == Replaced {
		r.Calls = slices.Clone(r.Calls)
		r.Calls[request.Summary-1] = writer.as(Summary, r.said)
	}
}

func (r *Recording) addRequest(call *Call, said []memory.ChatMessage) {
	for _, m := range said {
		r.said = append(r.said, m.Message())
	}
	call.Kind, call.answer.Sent, call.answer.Usage = Request, call.Sent, call.Usage
	r.said = append(r.said, call.answer)
}

// LastRequest is the call that the conversation's last message answers, or nil.
func (r *Recording) LastRequest() *Call { return r.RequestFor(len(r.said) - 1) }

// RequestFor is the call that the message with an index answers, or nil if none was seen.
func (r *Recording) RequestFor(index int) *Call {
	for _, c := range slices.Backward(r.Calls) {
		if c.Kind == Request && c.Sent.At == index {
			return c
		}
	}
	return nil
}

// Arranged returns the recording with its Transcript up to date, and how many of its turns are as they were.
func (r Recording) Arranged() (_ *Recording, sameTurns int) {
	if r.unchanged == len(r.said) {
		return &r, r.Transcript.Turns()
	}
	t := r.Transcript
	// A message knows its place in its turn, so a turn that changes is made again, of copies.
	if onlyNewTurns := r.unchanged == len(t) && r.said[r.unchanged].Role == memory.User; !onlyNewTurns {
		t = slices.Clip(t.UpTo(t.TurnsBefore(max(0, r.unchanged-1))))
	}
	sameTurns = t.Turns()
	var turn []*memory.Message
	for i := len(t); i < len(r.said); i++ {
		turn = append(turn, r.said[i].Copy())
		if i+1 == len(r.said) || r.said[i+1].Role == memory.User {
			t, turn = t.AppendTurn(turn...), nil
		}
	}
	r.Transcript, r.said, r.unchanged = t, t, len(t)
	return &r, sameTurns
}

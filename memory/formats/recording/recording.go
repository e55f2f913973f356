// Package recording holds what was seen of one conversation of a watched application: its messages, and every call with its prompt.
package recording

import (
	"errors"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/text/textdelta"
)

// Recording is a value that any number of goroutines may read: its methods return a new one. The zero value is empty.
// Like a slice that is appended to, the new one may share its arrays with the old, so only the newest may be added to.
type Recording struct {
	// Transcript ends with an answer, unless it is empty. Each answer that was seen has its prompt.
	Transcript conversation.Transcript
	Calls      []*Call
	// Entries are what it was made from.
	Entries []*Entry

	// said is Transcript with the changes that Arranged has yet to take in. The first unchanged of its messages are Transcript's.
	said      []*conversation.Message
	unchanged int
	// The prompts of requests and of side calls have little in common, so each kind is stored against its own last one.
	lastRequest, lastSideCall lastPrompt
	stretches                 int
}

type lastPrompt struct {
	lines string
	sent  *conversation.SentPrompt
}

func (r *Recording) lastPromptLike(a Addition) *lastPrompt {
	if a.IsSideCall {
		return &r.lastSideCall
	}
	return &r.lastRequest
}

// EntryFor returns what to store for an addition.
func (r *Recording) EntryFor(a Addition) *Entry {
	e := &Entry{Addition: a, PromptDelta: textdelta.Make(r.lastPromptLike(a).lines, a.Prompt.asLines())}
	e.Prompt = Prompt{} // which would keep each request's texts alive
	return e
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
	if err := r.resume(e.Addition); err != nil {
		return nil, err
	}
	if !r.fits(e, prompt) {
		return nil, errMisfit
	}
	call := &Call{Details: e.Details, Kind: SideCall, Sent: sentPrompt(prompt, last.sent), Summary: e.Summary, answer: e.Answer.Message()}
	call.Sent.At, call.Sent.Remarks, call.Sent.HidesHistory = e.Keep+len(e.Said), e.Remarks, e.HidesHistory
	call.answer.Sent, call.answer.Logged = call.Sent, conversation.Logged{Time: call.Time, ReportedCall: call.Reported()}
	*last, r.stretches = lastPrompt{lines: lines, sent: call.Sent}, r.stretches+len(prompt.Stretches)
	switch {
	case !e.IsSideCall:
		r.addRequest(call, e.Addition)
	case e.Said == nil:
		call.history = r.said
	default:
		call.history = withExchange(slices.Clip(r.said[:e.Keep]), e.Said, call.answer)
	}
	call.madeAt, r.Calls, r.Entries = len(r.said), append(r.Calls, call), append(r.Entries, e)
	return &r, nil
}

// HeapSize estimates the bytes that the prompts take in memory, which is far more than they take in the log if results are cleared.
func (r *Recording) HeapSize() int { return 1000*len(r.Calls) + 48*r.stretches }

func (r *Recording) fits(e *Entry, p Prompt) bool {
	isImpossible := func(s Stretch) bool {
		return s.To > e.Keep+len(e.Said) || s.From > s.To || s.HoldsSummary && s.Text == nil
	}
	isOfCommand := p.Marks != nil || p.Calls != nil
	return !isOfCommand && e.Follows == len(r.Calls) && e.Keep <= len(r.said) && e.Summary <= len(r.Calls) &&
		(e.BareInput == nil || e.BareInput.Index < e.Keep) && !slices.ContainsFunc(p.Stretches, isImpossible)
}

// resume makes the conversation the branch that a call goes on from, if it names one.
func (r *Recording) resume(a Addition) error {
	if a.Resumes == 0 {
		return nil
	}
	if a.Resumes > len(r.Calls) || r.Calls[a.Resumes-1].Branch() == nil {
		return errMisfit
	}
	r.replaceMessages(r.Calls[a.Resumes-1].Branch(), a)
	return nil
}

// replaceMessages gives the conversation other messages. A call is then a Request if its answer is among them, and otherwise is not.
func (r *Recording) replaceMessages(said []*conversation.Message, by Addition) {
	takenBack := Replaced
	if by.ReplacesSideCalls {
		takenBack = SideCall
	}
	r.Calls = slices.Clone(r.Calls)
	for i, c := range r.Calls {
		switch isAnswered := c.Sent.At < len(said) && said[c.Sent.At].Sent == c.Sent; {
		case isAnswered && c.Kind != Request:
			r.Calls[i] = c.as(Request, nil)
		case !isAnswered && c.Kind == Request:
			r.Calls[i] = c.as(takenBack, r.said)
		}
	}
	same := 0
	for same < min(len(said), r.unchanged) && said[same].Chat() == r.said[same].Chat() && said[same].Sent == r.said[same].Sent {
		same++
	}
	r.said, r.unchanged = slices.Clip(said), same
}

func (r *Recording) addRequest(call *Call, a Addition) {
	if a.Keep < len(r.said) {
		r.replaceMessages(r.said[:a.Keep], a)
	}
	if bare := a.BareInput; bare != nil {
		said := slices.Clone(r.said)
		said[bare.Index] = &conversation.Message{
			Role: conversation.User, Content: bare.Text, Logged: said[bare.Index].Logged, WithContext: said[bare.Index].Copy(),
		}
		r.replaceMessages(said, a)
	}
	r.noteSummaryOf(call)
	call.Kind, r.said = Request, withExchange(r.said, a.Said, call.answer)
}

func withExchange(transcript []*conversation.Message, said []conversation.ChatMessage, answer *conversation.Message) []*conversation.Message {
	for _, m := range said {
		brought := m.Message()
		brought.Time, brought.Unseen = answer.Time, m.Role == conversation.Assistant
		transcript = append(transcript, brought)
	}
	return append(transcript, answer)
}

// noteSummaryOf gives a new request the summary that it holds, and marks the call that wrote it.
func (r *Recording) noteSummaryOf(request *Call) {
	if request.Summary == 0 { // the provider may have written one within a request
		if i := slices.IndexFunc(request.Sent.Stretches, func(s conversation.Stretch) bool { return s.HoldsSummary }); i >= 0 {
			request.Sent.Summary = request.Sent.Stretches[i].Text.Content
		}
		return
	}
	author := r.Calls[request.Summary-1]
	request.Sent.Summary = author.answer.Content
	holdsItToo := func(c *Call) bool { return c.Kind == Request && c.Summary == request.Summary }
	if !slices.ContainsFunc(r.Calls[request.Summary:], holdsItToo) {
		request.Sent.SummaryCall = new(r.Whole(author))
	}
	if author.Kind == SideCall || author.Kind == Replaced {
		r.Calls = slices.Clone(r.Calls)
		r.Calls[request.Summary-1] = author.as(Summary, author.history)
	}
}

// CallOf returns the call that sent a prompt. For nil, which stands for a request that was not seen, it returns nil.
func (r *Recording) CallOf(sent *conversation.SentPrompt) *Call {
	for _, c := range slices.Backward(r.Calls) {
		if c.Sent == sent {
			return c
		}
	}
	return nil
}

// FirstRequest is nil if there is none.
func (r *Recording) FirstRequest() *Call {
	for _, m := range r.said {
		if m.Sent != nil {
			return r.CallOf(m.Sent)
		}
	}
	return nil
}

// Arranged returns the recording with its Transcript up to date, and how many of its turns are as they were.
func (r Recording) Arranged() (_ *Recording, sameTurns int) {
	if r.unchanged == len(r.said) && len(r.said) == len(r.Transcript) {
		return &r, r.Transcript.Turns()
	}
	t := r.Transcript
	// A message knows its place in its turn, so a turn that changes is made again, of copies.
	if onlyNewTurns := r.unchanged == len(t) && r.said[r.unchanged].Role == conversation.User; !onlyNewTurns {
		t = slices.Clip(t.UpTo(t.TurnsBefore(max(0, r.unchanged-1))))
	}
	sameTurns = t.Turns()
	var turn []*conversation.Message
	for i := len(t); i < len(r.said); i++ {
		turn = append(turn, r.said[i].Copy())
		if i+1 == len(r.said) || r.said[i+1].Role == conversation.User {
			t, turn = t.Append(turn...), nil
		}
	}
	r.Transcript, r.said, r.unchanged = t, t, len(t)
	return &r, sameTurns
}

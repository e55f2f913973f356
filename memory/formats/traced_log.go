package formats

import (
	"cmp"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/join"
)

// callLog joins the calls of a file as the watcher would have.
type callLog struct {
	*join.Log
	// notes are by the digest of a request.
	notes map[string]callNotes
	// added has each call that has a response's id, since logs may overlap.
	added map[loggedCall]bool
	// hasOverflowed is true once a conversation has been ended for lack of room.
	hasOverflowed bool
}

type loggedCall struct {
	digest, responseID string
	nanoseconds        int64
}

// callNotes is what the file shows of a call, and a recording does not keep.
type callNotes struct {
	stored  *storedCall
	omitted []tally
	// showsPrompt is false if the log has only the user's words, or the end of a run that made several requests.
	showsPrompt bool
}

func newCallLog() *callLog {
	return &callLog{Log: join.NewLog(), notes: map[string]callNotes{}, added: map[loggedCall]bool{}}
}

// add passes over a call that has been logged twice.
func (l *callLog) add(call join.Call) error {
	logged := loggedCall{digest: call.Digest, responseID: call.ResponseID, nanoseconds: call.Time.UnixNano()}
	if l.added[logged] {
		return nil
	}
	l.added[logged] = call.ResponseID != ""
	_, err := l.Add(call)
	return err
}

// read also keeps the call's notes. It gives a call that has no answer an empty one, and marks it as stopped.
func (l *callLog) read(stored *storedCall) (join.Call, error) {
	input, output, err := stored.read()
	if err != nil {
		return join.Call{}, err
	}
	steps, answer := splitAnswer(input.messages, output.messages)
	reported := answer[0].answering(output.call).answering(stored.outline.reported).call
	reported.Usage = cmp.Or(stored.outline.reported.Usage, reported.Usage)
	sent := slices.Concat([]message{{role: conversation.System, parts: input.instructions}}, input.messages, steps)
	call, omitted := requestOf(cmp.Or(reported.Model, input.call.Model), sent, input.tools)
	if len(call.Messages) == 0 {
		call.Messages = []conversation.ChatMessage{{Role: conversation.User}}
	}

	var b sentBuilder
	for _, m := range answer {
		b.add(m)
	}
	reply := b.reply()
	call.Answer, call.IsCompaction = reply.Answer()
	call.Stopped = call.Answer.Content == "" && call.Answer.ToolCalls == nil
	call.Time, call.Usage, call.ResponseID = cmp.Or(stored.outline.time, output.time).asTime(), reported.Usage, reported.ResponseID
	call.Conversation, call.IsNamed, call.IsNewTurn = stored.outline.session, stored.outline.session != "", input.isText
	call.User = join.UserKey(cmp.Or(stored.outline.user, input.user))
	call.HasInstructions = textOf(input.instructions) != ""
	call.Digest = join.Digest(call.Conversation+input.previousResponse, call.Messages)
	if input.previousResponse != "" {
		call = call.After(l.HistoryAt(input.previousResponse))
	}

	showsPrompt := !input.isText || input.previousResponse != ""
	l.notes[call.Digest] = callNotes{stored: stored, omitted: slices.Concat(omitted, b.omitted), showsPrompt: showsPrompt}
	return call, nil
}

// splitAnswer takes an output, which may repeat the input and may have an agent's steps. The answer has at least one message.
func splitAnswer(input, output []message) (steps, answer []message) {
	isSame := func(a, b message) bool { return a.role == b.role && slices.Equal(a.parts, b.parts) }
	for i := len(output) - 2; i >= 0 && len(input) > 0; i-- {
		if isSame(output[i], input[len(input)-1]) {
			output = output[i+1:]
			break
		}
	}
	output = slices.DeleteFunc(output, func(m message) bool { return m.role == conversation.System })
	start := len(output)
	for start > 0 && output[start-1].role != conversation.User && output[start-1].role != conversation.Tool {
		start--
	}
	if start == len(output) {
		return output, []message{{role: conversation.Assistant}}
	}
	return output[:start], output[start:]
}

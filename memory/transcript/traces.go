package transcript

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// emitTraces makes a conversation of each session. Calls with no session belong together if one repeats what the other ended with.
func emitTraces(calls []*storedCall, emit readings) error {
	slices.SortStableFunc(calls, func(a, b *storedCall) int { return cmp.Compare(a.outline.time, b.outline.time) })
	var conversations [][]*storedCall
	bySession, byEnding := map[string]int{}, map[string][]int{}
	for _, call := range calls {
		at, known := bySession[call.outline.session]
		var ending string
		if call.outline.session == "" {
			input, output, _ := call.read() // a fault is reported when its conversation is read
			repeated := endingOf(input.messages)
			ending, known = endingOf(slices.Concat(input.messages, output.messages)), len(byEnding[repeated]) > 0
			if known {
				at, byEnding[repeated] = byEnding[repeated][0], byEnding[repeated][1:]
			}
		}
		if !known {
			at = len(conversations)
			conversations = append(conversations, nil)
		}
		conversations[at] = append(conversations[at], call)
		bySession[call.outline.session] = at
		if ending != "" {
			byEnding[ending] = append(byEnding[ending], at)
		}
	}
	for _, conversation := range conversations {
		if err := emit(func(b *turnBuilder) error { return b.addTraces(conversation) }); err != nil {
			return err
		}
	}
	return nil
}

// endingOf identifies the last answer among some messages, with the user's last words before it. It is empty if there is no answer.
func endingOf(messages []message) (ending string) {
	for _, m := range slices.Backward(messages) {
		switch {
		case ending == "" && m.role == memory.Assistant:
			ending = m.identity()
		case ending != "" && m.role == memory.User && !slices.ContainsFunc(m.parts, isResult):
			return m.identity() + ending
		}
	}
	return ending
}

// identity is the same for a message as it was answered and as it is sent back, when its spacing and its ids may have changed.
func (m message) identity() string {
	var text strings.Builder
	text.WriteString(string(m.role))
	for _, p := range m.parts {
		text.WriteString(strings.Join(strings.Fields(p.call.Name+p.call.Arguments+p.text), ""))
	}
	sum := sha256.Sum256([]byte(text.String()))
	return string(sum[:16])
}

func (b *turnBuilder) addTraces(calls []*storedCall) error {
	b.title, b.started = calls[0].outline.session, calls[0].outline.time
	var (
		history      tracedHistory
		instructions []part
	)
	for _, call := range calls {
		input, output, err := call.read()
		if err != nil {
			return err
		}
		system, sent := splitSystem(input)
		hasOtherSystem := textOf(system) != "" && textOf(system) != textOf(instructions)
		if hasOtherSystem && history.looksBack(sent) {
			b.omit(omission{noun: "call", rest: " on earlier messages under another system prompt, as for a title or a summary"})
			for _, m := range output.messages {
				b.addOtherCall(m.call)
			}
			continue
		}
		history.takeInput(sent, input.isText)
		switch replacesFirstAnswer := len(history.messages) == 1; {
		case instructions == nil, hasOtherSystem && replacesFirstAnswer:
			instructions = system
		case hasOtherSystem:
			b.omit(omission{noun: "later version", rest: " of the system prompt"})
		}
		b.extras.Tools = firstGiven(b.extras.Tools, input.tools)
		_, answered := splitSystem(output)
		history.takeOutput(answered)
	}
	for _, call := range history.takenBack {
		b.addOtherCall(call)
	}
	for range history.replaced {
		b.omit(otherBranch)
	}
	if len(calls) > 1 && b.started == 0 { // those without a time are sorted first
		const notice = "The call at line %d has no time that can be read, so the turns may be out of order."
		b.notices = append(b.notices, fmt.Sprintf(notice, calls[0].place.line))
	}
	if history.unrelated > 0 {
		const notice = "In %s, the history that was sent does not go on from the call before, so all of it was added. " +
			"A summariser's or another agent's calls may be mixed in."
		b.notices = append(b.notices, fmt.Sprintf(notice, prose.Count(history.unrelated, "call")))
	}
	if err := b.instruct(instructions); err != nil {
		return calls[0].place.fault(err)
	}
	if err := b.add(history.messages...); err != nil {
		return calls[0].place.fault(err)
	}
	return nil
}

func splitSystem(l logged) (system []part, rest []message) {
	system = l.instructions
	for _, m := range l.messages {
		if m.role == memory.System {
			system = append(system, m.parts...)
		} else if m.role != "" {
			rest = append(rest, m)
		}
	}
	return system, rest
}

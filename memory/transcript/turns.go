package transcript

import (
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// nowhere is the place of a message that is not in the transcript.
const nowhere = -1

// turnBuilder shapes a file's messages into turns: runs of plain messages of one role merge,
// leading system messages become the instructions, and a turn that lacks its input or its reply gets an empty one.
type turnBuilder struct {
	instructions strings.Builder
	messages     []*draftMessage
	places       []int // for each message of the file, its index in messages
	omitted      []tally
	calls        callPairer
}

// draftMessage is a message to which more may be added.
type draftMessage struct {
	role  memory.Role
	text  strings.Builder
	calls []memory.ToolCall
	// answers is the call of a tool's result.
	answers memory.ToolCall
	// source is the index in the file of the message that it starts with.
	source int
}

type tally struct {
	omission
	count int
}

func (b *turnBuilder) addAll(items []item, read func(json.RawMessage) (message, error)) error {
	for _, it := range items {
		m, err := read(it.raw)
		if err == nil {
			err = b.add(m)
		}
		if err != nil {
			return it.fault(err)
		}
	}
	return nil
}

func (b *turnBuilder) add(m message) error {
	if m.role == memory.System && len(b.messages) > 0 {
		m = skipped(lateSystem)
	}
	if m.role == "" || m.role == memory.System {
		b.places = append(b.places, nowhere)
		return b.instruct(m.parts)
	}
	if err := b.addParts(m); err != nil {
		return err
	}
	b.places = append(b.places, len(b.messages)-1)
	if len(b.messages) > maxMessages+1 {
		return errTooLong
	}
	return nil
}

// addParts makes several messages of one that holds results. What stands between those makes a message only if it says something.
func (b *turnBuilder) addParts(m message) error {
	if !slices.ContainsFunc(m.parts, isResult) {
		return b.addSaid(m, m.parts)
	}
	for _, run := range splitAtResults(m.parts) {
		switch {
		case isResult(run[0]):
			b.addResult(run[0])
		case slices.ContainsFunc(run, saysSomething):
			if err := b.addSaid(m, run); err != nil {
				return err
			}
		default:
			b.omitAll(run)
		}
	}
	return nil
}

// splitAtResults gives each result a run of its own, and keeps the parts between them together.
func splitAtResults(parts []part) (runs [][]part) {
	for i, p := range parts {
		if i == 0 || isResult(p) || isResult(parts[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], p)
	}
	return runs
}

// addSaid adds parts of m that are no results.
func (b *turnBuilder) addSaid(m message, parts []part) error {
	calls := slices.ContainsFunc(parts, isCall)
	if calls {
		m.role = memory.Assistant
	}
	last := b.last()
	merges := last != nil && last.role == m.role && (m.continues || !calls && last.calls == nil)
	if !merges {
		last = b.open(m.role)
	}
	for _, p := range parts {
		if isCall(p) {
			p.call.Arguments = b.withinLimit(p.call.Arguments)
			last.calls = append(last.calls, b.calls.made(p.call))
		}
	}
	return b.write(&last.text, parts)
}

func (b *turnBuilder) addResult(p part) {
	result := b.open(memory.Tool)
	result.answers = b.calls.answered(p.call)
	result.text.WriteString(b.withinLimit(p.text))
}

func (b *turnBuilder) withinLimit(text string) string {
	if len(text) <= memory.MaxText {
		return text
	}
	b.omit(longToolText)
	return strings.ToValidUTF8(text[:memory.MaxText], "")
}

func (b *turnBuilder) last() *draftMessage {
	if len(b.messages) == 0 {
		return nil
	}
	return b.messages[len(b.messages)-1]
}

// open starts a message, after an empty one of the user's if the conversation would not start with one.
func (b *turnBuilder) open(role memory.Role) *draftMessage {
	if len(b.messages) == 0 && role != memory.User {
		b.open(memory.User)
	}
	b.messages = append(b.messages, &draftMessage{role: role, source: len(b.places)})
	return b.last()
}

func (b *turnBuilder) instruct(parts []part) error { return b.write(&b.instructions, parts) }

// What is attached leaves this much of a message for the words that follow it.
const reservedForWords = 64 << 10

// write puts a line break between the parts of a message, and a blank line between messages.
func (b *turnBuilder) write(r *strings.Builder, parts []part) error {
	separator := "\n\n"
	for _, p := range parts {
		switch {
		case p.omitted != omission{}:
			b.omit(p.omitted)
		case p.attached && r.Len()+len(p.text) > memory.MaxText-reservedForWords:
			b.omit(oversized)
		case !blank(p.text):
			if r.Len() > 0 {
				r.WriteString(separator)
			}
			r.WriteString(p.text)
			separator = "\n"
		}
	}
	if r.Len() > memory.MaxText {
		return memory.ErrTooLarge
	}
	return nil
}

func (b *turnBuilder) omitAll(parts []part) {
	for _, p := range parts {
		if p.omitted != (omission{}) {
			b.omit(p.omitted)
		}
	}
}

func (b *turnBuilder) omit(what omission) {
	i := slices.IndexFunc(b.omitted, func(t tally) bool { return t.omission == what })
	if i < 0 {
		i = len(b.omitted)
		b.omitted = append(b.omitted, tally{omission: what})
	}
	b.omitted[i].count++
}

func (b *turnBuilder) scenario() *Scenario {
	s := &Scenario{Instructions: b.instructions.String()}
	if last := b.last(); last != nil && last.role == memory.User {
		b.open(memory.Assistant)
	}
	var turn []*memory.Message
	for i, draft := range b.messages {
		turn = append(turn, draft.message())
		s.Sources = append(s.Sources, draft.source)
		if i+1 == len(b.messages) || b.messages[i+1].role == memory.User {
			s.Transcript = s.Transcript.AppendTurn(turn...)
			turn = turn[:0]
		}
	}
	if s.Transcript.UsesTools() {
		s.Notices = memory.FindToolFaults(s.Transcript.Messages()).Sentences()
	}
	for _, t := range b.omitted {
		s.Notices = append(s.Notices, "Skipped "+prose.Count(t.count, t.noun)+t.rest+".")
	}
	return s
}

func (d *draftMessage) message() *memory.Message {
	switch d.role {
	case memory.Tool:
		return memory.NewResultMessage(d.answers.ID, d.answers.Name, d.text.String())
	case memory.Assistant:
		return memory.NewCallMessage(d.text.String(), d.calls...)
	}
	return memory.NewMessage(d.role, d.text.String())
}

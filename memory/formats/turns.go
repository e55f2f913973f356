package formats

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
)

// nowhere is the place of a message that is not in the transcript.
const nowhere = -1

// turnBuilder shapes a file's messages into turns: runs of plain messages of one role merge,
// leading system messages become the instructions, and a turn that lacks its input or its reply gets an empty one.
type turnBuilder struct {
	instructions strings.Builder
	messages     []*draftMessage
	places       []int // for each message of the file, its index in messages
	source       int   // the index in the file of the message that is being added
	omitted      []tally
	calls        callPairer
	time         moment // of the message that is being added
	// shortening and otherCalls wait for the next answer.
	shortening *conversation.Shortening
	otherCalls []conversation.ReportedCall

	// chatStart is the index in messages of the present chat's first, which gets chatTime if it has no time of its own.
	chatStart int
	chatTime  moment
	// isOfPerson is true if sessions are to be read as one person's chats.
	isOfPerson bool

	// The rest is what a format knows besides the messages.
	format, title string
	// model wrote the answers that name none.
	model   string
	started moment
	extras  extras
	notices []string
	// understood counts the messages that said something. unread holds the places of those that were only of unknown kinds.
	understood int
	unread     []error
}

// draftMessage is a message to which more may be added.
type draftMessage struct {
	role  conversation.Role
	text  strings.Builder
	calls []conversation.ToolCall
	// answers is the call of a tool's result.
	answers conversation.ToolCall
	// source is the index in the file of the message that it starts with.
	source int
	logged conversation.Logged
	// isFromFile is true for what the file has a speaker say, and false for a result or an added blank.
	isFromFile bool
}

type tally struct {
	omission
	count int
}

// addAll adds the messages of a file's list. Those that a branch has passed over keep their indexes.
func (b *turnBuilder) addAll(items []item, read messageReader) error {
	first := len(b.places)
	for i, it := range items {
		m, err := read(it.raw)
		index := first + it.index
		if it.key != "" { // an object has no order of its own
			index = first + i
		}
		if err == nil {
			err = b.addAt(index, m.at(it.time))
		}
		if err != nil {
			return it.fault(err)
		}
		if j := slices.IndexFunc(m.parts, isUnknown); j >= 0 && !slices.ContainsFunc(m.parts, isUnderstood) {
			b.unread = append(b.unread, it.fault(memory.InputError("1 "+m.parts[j].omitted.noun+m.parts[j].omitted.rest)))
		}
	}
	return nil
}

func isUnknown(p part) bool { return p.omitted.unknown }

func isUnderstood(p part) bool { return isResult(p) || saysSomething(p) }

// add takes the next messages of a file that has no list of them.
func (b *turnBuilder) add(messages ...message) error {
	for _, m := range messages {
		if err := b.addAt(len(b.places), m); err != nil {
			return err
		}
	}
	return nil
}

func (b *turnBuilder) addAt(index int, m message) error {
	if index > maxMessages {
		return errTooLong
	}
	for len(b.places) <= index {
		b.places = append(b.places, nowhere)
	}
	b.source, b.time = index, m.time
	if m.format != "" && b.format == openAIName {
		b.format = m.format
	}
	if m.role == conversation.System && len(b.messages) > 0 {
		m = skipped(lateSystem)
	}
	if m.role == "" || m.role == conversation.System {
		return b.instruct(m.parts)
	}
	for _, each := range append([]message{m}, m.following...) {
		if err := b.addParts(each); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(m.parts, isUnderstood) {
		b.understood++
	}
	b.places[index] = len(b.messages) - 1
	if last := b.last(); last != nil && last.role != conversation.User {
		last.logged.Corrections = append(last.logged.Corrections, m.corrections...)
	}
	if len(b.messages) > maxMessages+1 {
		return errTooLong
	}
	return nil
}

// addParts makes several messages of one that holds results. What stands between those makes a message only if it says something.
func (b *turnBuilder) addParts(m message) error {
	if i := slices.IndexFunc(m.parts, isSummary); i >= 0 {
		b.compact(m.parts[i].text)
		if m.parts = m.parts[i+1:]; !slices.ContainsFunc(m.parts, isUnderstood) {
			b.addOtherCall(m.call)
			return nil
		}
	}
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
			m.call.Usage, m.otherCalls, m.shortening = conversation.Usage{}, nil, nil // it is of one request, or of all of them together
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
		m.role = conversation.Assistant
	}
	last := b.last()
	merges := len(b.messages) > b.chatStart && last.role == m.role && (m.continues || !calls && last.calls == nil)
	if !merges {
		last = b.open(m.role)
	} else if b.shortening != nil {
		b.shortening.From = min(b.shortening.From, len(b.messages)-1)
	}
	last.isFromFile = true
	if m.role == conversation.Assistant {
		b.noteRequest(m)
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
	result := b.open(conversation.Tool)
	result.answers = b.calls.answered(p.call)
	result.text.WriteString(b.withinLimit(p.text))
}

func (b *turnBuilder) withinLimit(text string) string {
	if len(text) <= memory.MaxToolText {
		return text
	}
	b.omit(longToolText)
	return strings.ToValidUTF8(text[:memory.MaxToolText], "")
}

func (b *turnBuilder) last() *draftMessage {
	if len(b.messages) == 0 {
		return nil
	}
	return b.messages[len(b.messages)-1]
}

// open starts a message, after an empty one of the user's if the chat would not start with one.
func (b *turnBuilder) open(role conversation.Role) *draftMessage {
	if len(b.messages) == b.chatStart && role != conversation.User {
		b.open(conversation.User)
	}
	when := b.time
	if len(b.messages) == b.chatStart {
		when = cmp.Or(when, b.chatTime)
	}
	b.messages = append(b.messages, &draftMessage{role: role, source: b.source, logged: conversation.Logged{Time: when.asTime()}})
	return b.last()
}

func (b *turnBuilder) instruct(parts []part) error { return b.write(&b.instructions, parts) }

// What is attached leaves this much of a message for the words that follow it.
const reservedForWords = 64 << 10

// write puts a line break between the parts of a message, and a blank line between messages.
func (b *turnBuilder) write(r *strings.Builder, parts []part) error {
	separator, size := "\n\n", 0
	for _, p := range parts {
		switch {
		case p.omitted != omission{}:
			b.omit(p.omitted)
		case p.attached && size+len(p.text) > memory.MaxText-reservedForWords:
			b.omit(oversized)
		case !blank(p.text):
			if p.cited && separator == "\n" {
				separator = ""
			}
			if r.Len() > 0 {
				r.WriteString(separator)
			}
			r.WriteString(p.text)
			size += len(p.text)
			separator = "\n"
			if p.cited {
				separator = ""
			}
		}
	}
	// Messages in a row are joined, and an export has them so. The instructions become one setting.
	isExported := b.extras.Settings != nil
	if size > memory.MaxText && !isExported || r == &b.instructions && r.Len() > memory.MaxText {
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

// mostKindsOmitted bounds the notices on a file in which every item has a type of its own.
const mostKindsOmitted = 20

func (b *turnBuilder) omit(what omission) {
	i := slices.IndexFunc(b.omitted, func(t tally) bool { return t.omission == what })
	if i < 0 && what.unknown && len(b.omitted) >= mostKindsOmitted {
		b.omit(omission{noun: "piece", rest: " of other unknown types"})
		return
	}
	if i < 0 {
		i = len(b.omitted)
		b.omitted = append(b.omitted, tally{omission: what})
	}
	b.omitted[i].count++
}

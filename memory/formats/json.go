package formats

import (
	"errors"
	"fmt"
	"io"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
)

// readJSON reads one value, or one on each line. It treats the file as a list without its brackets.
func readJSON(s stream, out sink) error {
	top := &list{stream: s, out: out, scratch: &scratch{}}
	defer top.scratch.close()
	err := top.addRest()
	// A program may be writing its log, or may have been killed in the middle of a line.
	if f := logFormatOf(top.loose); errors.Is(err, errCutOff) && f != nil && f.readLog != nil {
		notice := fmt.Sprintf("The file ends in the middle of line %d, which is left out.", s.lines.last())
		return f.readLog(top.loose, f.into(out).withNotice(notice))
	}
	if err != nil {
		return err
	}
	return top.end()
}

// addRest reads every value up to the end of the stream.
func (l *list) addRest() error {
	for !l.isAtFence() {
		token, err := l.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = l.add(token)
		}
		if err != nil {
			return l.explain(err)
		}
	}
	return nil
}

// list holds conversations, lists of messages, or the messages or records that make conversations together.
type list struct {
	stream
	out     sink
	scratch *scratch
	// name is for the places of errors. It is empty for the file itself.
	name  string
	depth int
	// loose holds the objects that are no conversations, and emitted counts the others.
	loose   []storedObject
	emitted int
	// calls are those of a log that has a request and its answer in each record.
	calls     []*storedCall
	firstCall object
	// chats are those of one person, with so many messages in all.
	chats        []object
	chatMessages int
}

// deepestList leaves room for a list of exports that each hold a list of conversations, whose messages are in a list too.
const deepestList = 4

// add reads the value that token opens.
func (l *list) add(token json.Token) error {
	switch {
	case token == json.Delim('{') && l.depth <= deepestList:
		return l.addObject(token)
	case token != json.Delim('[') || l.depth >= deepestList:
		return atLine(l.line(), memory.InputError("a message or a conversation must be a JSON object"))
	}
	inner := l.inner(openAIKey)
	if err := inner.addAll(token); err != nil {
		return err
	}
	l.emitted++
	return inner.end()
}

func (l *list) inner(name string) *list {
	return &list{stream: l.stream, out: l.out, scratch: l.scratch, name: name, depth: l.depth + 1}
}

// addAll reads the members of the list that opening began.
func (l *list) addAll(opening json.Token) error {
	return l.each(opening, func(string) error {
		token, err := l.Token()
		if err != nil {
			return err
		}
		return l.add(token)
	})
}

func (l *list) addObject(opening json.Token) error {
	o, err := l.object(opening, l.inner)
	if err != nil {
		return err
	}
	if o.isContainer {
		l.emitted++
		return nil
	}
	if l.name == chatsKey && l.emitted == 0 && o.isChatOfPerson() {
		l.chats, l.chatMessages = append(l.chats, o), l.chatMessages+max(1, len(o.messages))
		if l.chatMessages > maxMessages {
			return atLine(o.line, errTooLong)
		}
		return nil
	}
	if o.listKey == apiListKey && logFormatOf(o.records) != nil {
		l.emitted++
		return l.emitTogether(o.records)
	}
	if o.isCall() {
		l.emitted++
		return l.addCall(o)
	}
	if i := slices.IndexFunc(Formats, func(f Format) bool { return f.holds != nil && f.holds(o) }); i >= 0 && !isRecord(o) {
		l.emitted++
		return Formats[i].read(o, Formats[i].into(l.out))
	}
	switch {
	case len(l.loose) == maxRecords:
		return atLine(o.line, errTooManyRecords)
	case len(l.loose) == maxMessages && logFormatOf(l.loose) == nil:
		return atLine(o.line, errTooLong)
	}
	o.list, o.index = l.name, len(l.loose)
	if last := len(l.loose) - 1; last >= 0 && slices.Equal(l.loose[last].outline.keys, o.keys) {
		o.keys = l.loose[last].outline.keys // a log's records mostly have the same keys, and one copy saves memory
	}
	stored, err := l.scratch.storeObject(o)
	l.loose = append(l.loose, stored)
	return err
}

const (
	maxRecords        = 500_000
	errTooManyRecords = memory.LimitError("the log is over the limit of 500,000 records; split it, or export a shorter period")
)

func isRecord(o object) bool { return o.listKey == "" && slices.ContainsFunc(Formats, o.isLoggedBy) }

// isLoggedBy is false for a plain message, whatever other keys it has.
func (o object) isLoggedBy(f Format) bool {
	return f.logs != nil && !o.hasAny("role", "from") && f.logs(o)
}

// recordsSampled is how many records at the start of a log may be of kinds that do not show its format.
const recordsSampled = 100

// logFormatOf returns nil if no format logs any of the first records.
func logFormatOf(records []storedObject) *Format {
	for i, f := range Formats {
		isLogged := func(record storedObject) bool { return record.outline.isLoggedBy(f) }
		if slices.ContainsFunc(records[:min(len(records), recordsSampled)], isLogged) {
			return &Formats[i]
		}
	}
	return nil
}

func (l *list) end() error {
	if err := l.emitCalls(); err != nil {
		return err
	}
	return l.emitLoose()
}

func (l *list) emitLoose() error {
	loose := l.loose
	l.loose = nil
	if len(loose) == 0 {
		return nil
	}
	return l.emitTogether(loose)
}

func (l *list) emitTogether(loose []storedObject) error {
	if f := logFormatOf(loose); f != nil {
		return f.emitLog(loose, l.out)
	}
	readMessages := singleLog(func(messages []object, b *turnBuilder) error { return b.addListed(itemsIn(messages)) })
	return readMessages(loose, openAI.into(l.out))
}

package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memplay/memory"
)

// ReadEach gives visit every conversation of some files in turn, or why it cannot be read, and returns visit's error.
// A fault that hides the rest of a file stands for one last conversation. Those that are joined from calls come last,
// each with the name of the file in which it begins.
func ReadEach(files []File, limits Limits, visit func(file string, s *Scenario, fault error) error) error {
	take := func(file string, read lazyScenario) error {
		s, fault := read()
		return visit(file, s, fault)
	}
	return readInto(take, limits, func(out sink) error { return readFiles(files, out) })
}

func readFiles(files []File, out sink) error {
	out.hasOtherFiles = out.hasOtherFiles || len(files) > 1
	for _, f := range files {
		out.file = f.Name
		if err := out.emitFault(f.read(out)); err != nil {
			return err
		}
	}
	return nil
}

// read is readAny, except that a broken line hides no other, and that it is a fault to find nothing.
func (f File) read(out sink) error {
	if f.IsLeftOut {
		return ErrLeftOut
	}
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	file, release, err := measure(content, out.limits)
	if err != nil {
		return err
	}
	defer release()

	take, callsBefore, hasEmitted := out.take, len(out.traces.calls), false
	out.take = func(file string, read lazyScenario) error {
		hasEmitted = true
		return take(file, read)
	}
	read := readAny
	if hasConversationsByLine(file) {
		read = readByLine
	}
	if err := read(file, out); err != nil || hasEmitted || len(out.traces.calls) > callsBefore {
		return err
	}
	return errNoConversation()
}

// isFault reports whether an error is about what a file holds.
func isFault(err error) bool {
	_, isInput := errors.AsType[memory.InputError](err)
	return isInput && !errors.Is(err, ErrTooLarge)
}

// readByLine reads a file with a conversation or a call on each line, in such a way that a broken line hides no other.
func readByLine(file *io.SectionReader, out sink) error {
	top := &list{scratch: &scratch{}, out: out}
	defer top.scratch.close()
	lines := linesOf(file)
	for number := 1; lines.Scan(); number++ {
		if err := out.emitFault(top.addLine(lines.Bytes(), number)); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return top.end()
}

func (l *list) addLine(line []byte, number int) error {
	if !utf8.Valid(line) {
		return notUTF8(number)
	}
	lines := &lineCounter{breaks: number - 1}
	l.stream, l.loose = newStream(io.TeeReader(bytes.NewReader(line), lines), lines), nil
	if err := l.addRest(); err != nil {
		return err
	}
	return l.emitLoose()
}

func linesOf(file *io.SectionReader) *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, 2*MaxFile) // a line cannot outgrow this, even if it was UTF-16
	return lines
}

// linesSampled is how many lines at the start of a file show its layout. Any but one of them may be broken.
const linesSampled = 4

// hasConversationsByLine reports whether one of the first lines is a whole conversation,
// and the file is neither text nor one value spread over lines.
func hasConversationsByLine(file *io.SectionReader) bool {
	if isZip(file) {
		return false
	}
	lines := linesOf(io.NewSectionReader(file, 0, min(file.Size(), maxValue)))
	var opening byte // of the first line; a line that opens otherwise is nested in that one
	for sampled := 0; sampled < linesSampled && lines.Scan(); {
		line := bytes.TrimRight(lines.Bytes(), " \t")
		if len(line) == 0 {
			continue
		}
		if sampled == 0 && len(line) == 1 || labelIn(string(line[:min(len(line), 200)])) != nil {
			return false
		}
		opening = cmp.Or(opening, line[0])
		var (
			object struct{ Messages, Conversations, Chats, Request, Response json.RawMessage }
			list   []struct{}
		)
		isObject := line[0] == '{' && opening != '[' && json.Unmarshal(line, &object) == nil
		isList := line[0] == '[' && opening != '{' && json.Unmarshal(line, &list) == nil
		isCall := object.Request != nil && object.Response != nil
		if isObject && (object.Messages != nil || object.Conversations != nil || object.Chats != nil || isCall) || isList && len(list) > 1 {
			return true
		}
		sampled++
	}
	return false
}

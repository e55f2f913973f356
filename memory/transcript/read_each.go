package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memplay/memory"
)

// ReadEach gives visit every conversation of a file in turn, or why it cannot be read, and holds no more than one in memory.
// A fault that hides the rest of the file stands for one last conversation. It returns visit's error, or a failure to take the file in.
func ReadEach(r io.Reader, limits Limits, visit func(s *Scenario, fault error) error) error {
	file, release, err := measure(r, limits)
	if err != nil {
		return err
	}
	defer release()

	var (
		visited int
		stopped error
	)
	emit := func(read conversation) error {
		visited++
		stopped = visit(read())
		return stopped
	}
	err = readCarefully(file, limits, emit)
	switch {
	case stopped != nil:
		return stopped
	case err == nil && visited == 0:
		return visit(&Scenario{}, errNoConversation())
	case isFault(err):
		return visit(&Scenario{}, err)
	}
	return err
}

// readCarefully is readAny, except that a broken line hides no other.
func readCarefully(file *io.SectionReader, limits Limits, emit sink) error {
	if hasConversationsByLine(file) {
		return readByLine(file, emit)
	}
	return readAny(file, limits, emit)
}

// isFault reports whether an error is about what a file holds.
func isFault(err error) bool {
	_, isInput := errors.AsType[memory.InputError](err)
	return isInput && !errors.Is(err, ErrTooLarge)
}

// readByLine reads a file with a conversation or a call on each line, in such a way that a broken line hides no other.
func readByLine(file *io.SectionReader, emit sink) error {
	var stopped error
	top := &list{scratch: &scratch{}, emit: func(read conversation) error {
		stopped = emit(read)
		return stopped
	}}
	defer top.scratch.close()
	lines := linesOf(file)
	for number := 1; lines.Scan() && stopped == nil; number++ {
		if fault := top.addLine(lines.Bytes(), number); fault != nil && stopped == nil {
			stopped = emit(func() (*Scenario, error) { return &Scenario{}, fault })
		}
	}
	if err := cmp.Or(stopped, lines.Err()); err != nil {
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
			object struct{ Messages, Conversations, Request, Response json.RawMessage }
			list   []struct{}
		)
		isObject := line[0] == '{' && opening != '[' && json.Unmarshal(line, &object) == nil
		isList := line[0] == '[' && opening != '{' && json.Unmarshal(line, &list) == nil
		isCall := object.Request != nil && object.Response != nil
		if isObject && (object.Messages != nil || object.Conversations != nil || isCall) || isList && len(list) > 1 {
			return true
		}
		sampled++
	}
	return false
}

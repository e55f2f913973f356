package formats

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"memplay/memory"
)

// stream walks JSON a value at a time, and knows its line.
type stream struct {
	*json.Decoder
	lines  *lineCounter
	source *valueReader
	// fenced is true if the JSON is in a block of code, and ends with that.
	fenced bool
}

func newStream(r io.Reader, lines *lineCounter) stream {
	source := &valueReader{file: bufio.NewReaderSize(r, 512), maxValue: maxValue}
	decoder := json.NewDecoder(source)
	source.decoded = decoder.InputOffset
	return stream{Decoder: decoder, lines: lines, source: source}
}

// A message's JSON may be far larger than its text, because images and long attachments are skipped.
const (
	maxValue         = 32 << 20
	errValueTooLarge = memory.LimitError(
		"a message or another value is over the limit of 32 MB, images and attachments included; its text may hold 256 KB",
	)
)

// valueReader feeds a decoder, which holds a whole value in memory, and so refuses one that is too large.
type valueReader struct {
	file     *bufio.Reader
	maxValue int64
	read     int64
	// decoded is the offset at which the decoder's unfinished value starts.
	decoded func() int64
}

// Read fills the decoder's buffer, which then doubles. After short reads it would scan a run of white space again each time.
func (r *valueReader) Read(p []byte) (n int, err error) {
	bytesLeft := r.maxValue - (r.read - r.decoded())
	if bytesLeft <= 0 {
		return 0, errValueTooLarge
	}
	p = p[:min(int64(len(p)), bytesLeft)]
	for n < len(p) && err == nil {
		var more int
		more, err = r.file.Read(p[n:])
		n += more
	}
	r.read += int64(n)
	return n, err
}

func (s stream) line() int { return s.lines.at(int(s.InputOffset())) }

var listOfObjects = regexp.MustCompile(`^[:\s]*\[\s*(?:[\[\]{]|$)`)

// opensListOfObjects reports whether the value of the key that has just been read is a list, and is not one of plain values.
func (s stream) opensListOfObjects() bool {
	const enough = 256 // for a colon and any usual spacing
	ahead := make([]byte, enough)
	n, _ := s.Buffered().Read(ahead)
	unread, _ := s.source.file.Peek(enough - n) // there may be less, and the decoder reports any error
	return listOfObjects.Match(append(ahead[:n], unread...))
}

func (s stream) isAtFence() bool {
	if !s.fenced || !s.More() {
		return false
	}
	var next [1]byte
	_, _ = s.Buffered().Read(next[:]) // More has seen it
	return next[0] == '`' || next[0] == '~'
}

// item is one JSON value that has yet to be read as a message.
type item struct {
	raw  json.RawMessage
	line int
	// list and index, or key, place it in its conversation. A message by itself has only its line.
	list, key string
	index     int
	// time is that of a message whose format keeps it with its links.
	time moment
}

func (it item) fault(err error) error {
	switch {
	case it.key != "":
		err = fmt.Errorf("%s[%q]: %w", it.list, it.key, err)
	case it.list != "":
		err = fmt.Errorf("%s[%d]: %w", it.list, it.index, err)
	}
	return atLine(it.line, err)
}

func (s stream) item() (it item, err error) {
	if err := s.Decode(&it.raw); err != nil {
		return it, err
	}
	it.line = s.lines.at(int(s.InputOffset()) - len(it.raw))
	return it, nil
}

// longItem is item for a value that may be as large as the file.
func (s stream) longItem() (item, error) {
	s.source.maxValue = MaxFile
	defer func() { s.source.maxValue = maxValue }()
	return s.item()
}

// each calls visit for every member of the list or object that opening began, and reads its end. A list has no keys.
func (s stream) each(opening json.Token, visit func(key string) error) error {
	for s.More() {
		var key string
		if opening == json.Delim('{') {
			token, err := s.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string) // the decoder allows nothing else here
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	_, err := s.Token()
	return err
}

// explain gives a syntax error its line.
func (s stream) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return atLine(s.lines.last(), errCutOff)
	}
	if errors.Is(err, errValueTooLarge) {
		return atLine(s.line(), err)
	}
	if _, syntax := errors.AsType[*json.SyntaxError](err); !syntax {
		return err
	}
	// The decoder stands at the start of the value that failed. Its own offset leaves out what Token has read.
	line := s.line()
	rest := s.lines.ahead.Bytes()
	if again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, new(json.RawMessage))); ok && again.Error() == err.Error() {
		line += bytes.Count(rest[:max(0, again.Offset-1)], []byte("\n"))
	}
	return atLine(line, memory.DescribeJSON(err))
}

const errCutOff = memory.InputError("the JSON ends too soon; the file may be cut off")

func decode[T any](raw json.RawMessage, into *T) error {
	return memory.DescribeJSON(json.Unmarshal(raw, into))
}

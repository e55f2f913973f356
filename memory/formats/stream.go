package formats

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode"

	json "github.com/go-json-experiment/json/v1"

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
	// failure is why the last read failed. The decoder reports that as a syntax error, without its type.
	failure error
}

// Read fills the decoder's buffer, which then doubles. After short reads it would scan a run of white space again each time.
func (r *valueReader) Read(p []byte) (n int, err error) {
	bytesLeft := r.maxValue - (r.read - r.decoded())
	if bytesLeft <= 0 {
		r.failure = errValueTooLarge
		return 0, r.failure
	}
	p = p[:min(int64(len(p)), bytesLeft)]
	for n < len(p) && err == nil {
		var more int
		more, err = r.file.Read(p[n:])
		n += more
	}
	r.read += int64(n)
	if !errors.Is(err, io.EOF) {
		r.failure = err
	}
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
	unread := bufio.NewReaderSize(s.Buffered(), 16)
	next := ' '
	for unicode.IsSpace(next) {
		next, _, _ = unread.ReadRune() // More has seen one that is no space
	}
	return next == '`' || next == '~'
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
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case !isSyntax:
		return err
	case errors.Is(s.source.failure, errValueTooLarge):
		return atLine(s.line(), errValueTooLarge)
	case s.source.failure != nil:
		return s.source.failure
	}
	return atLine(s.lines.at(int(syntax.Offset)), describeJSON(err))
}

const errCutOff = memory.InputError("the JSON ends too soon; the file may be cut off")

func decode[T any](raw json.RawMessage, into *T) error {
	return describeJSON(json.Unmarshal(raw, into))
}

// This package reads JSON with the engine of encoding/json/v2 under the rules of encoding/json, which is several times as quick on long texts.

// describeJSON is memory.DescribeJSON for that engine's errors.
func describeJSON(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return memory.WrongJSONType(mismatch.Field, mismatch.Type, mismatch.Value)
	}
	return memory.DescribeJSON(err)
}

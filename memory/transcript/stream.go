package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"memplay/memory"
)

// stream walks JSON a value at a time, and knows its line.
type stream struct {
	*json.Decoder
	lines *lineCounter
}

func newStream(r io.Reader, lines *lineCounter) stream {
	return stream{json.NewDecoder(fullReads{r}), lines}
}

// fullReads fills the decoder's buffer, which then doubles. After short reads it scans a run of white space again each time.
type fullReads struct{ io.Reader }

func (r fullReads) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Reader.Read(p[n:])
		n += more
	}
	return n, err
}

func (s stream) line() int { return s.lines.at(int(s.InputOffset())) }

// item is one JSON value that has yet to be read as a message.
type item struct {
	raw  json.RawMessage
	line int
	// list and index, or key, place it in its conversation. A message by itself has only its line.
	list, key string
	index     int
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
		return atLine(s.lines.last(), memory.InputError("the JSON ends too soon; the file may be cut off"))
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

func decode[T any](raw json.RawMessage, into *T) error {
	return memory.DescribeJSON(json.Unmarshal(raw, into))
}

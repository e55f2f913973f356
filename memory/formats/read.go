package formats

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"memplay/memory"
)

// Limits are in bytes.
type Limits struct {
	// File is for one by itself or in an archive. Archive is for a .zip, which may hold pictures that are never read.
	File, Archive int64
	// Unpacked is for all that is read out of an archive.
	Unpacked int64
}

// These are the usual limits.
const (
	MaxFile    = 200 << 20
	MaxArchive = 16 << 30
)

// UsualLimits are for someone on their own machine.
var UsualLimits = Limits{File: MaxFile, Archive: MaxArchive, Unpacked: 2 << 30}

func (l Limits) of(file io.ReaderAt) int64 {
	if isZip(file) {
		return l.Archive
	}
	return l.File
}

// ErrTooLarge refuses a file above the usual limits.
const ErrTooLarge = memory.InputError(
	"the file is over the limit of 200 MB, or for a .zip of 16 GB with 2 GB of conversations; split it, or take out what you need",
)

const (
	maxMessages = 50_000
	errTooLong  = memory.LimitError("the conversation is over the limit of 50,000 messages")
)

// Read returns one conversation of a file in any format that the package knows, holding no more than one in memory.
// They count from 1. With 0 the file must hold only one, or the error is a *Choice. A fault in the file is a memory.InputError
// that names its place, and a file over the limits is refused with ErrTooLarge before any of it is parsed.
func Read(r io.Reader, conversation int, limits Limits) (*Scenario, error) {
	file, release, err := measure(r, limits)
	if err != nil {
		return nil, err
	}
	defer release()

	p := &picker{wanted: conversation}
	err = readInto(p.offer, limits, func(out sink) error { return readAny(file, out) })
	// The quick reading ends at a broken line, which should not keep the conversations on other lines out of reach.
	if _, overLimit := errors.AsType[memory.LimitError](err); isFault(err) && !overLimit && hasConversationsByLine(file) {
		p = &picker{wanted: conversation}
		err = readInto(p.offer, limits, func(out sink) error { return readByLine(file, out) })
	}
	if err != nil && !errors.Is(err, errPicked) {
		return nil, err
	}
	return p.result()
}

func readAny(file *io.SectionReader, out sink) error {
	if isZip(file) {
		return readZip(file, out)
	}
	return readPlain(io.NewSectionReader(file, 0, file.Size()), out)
}

// startSize is how much of a file is looked at to tell JSON, CSV and text apart.
const startSize = 16 << 10

var (
	// jsonStart tells a list from a log that starts with a time or a title in brackets.
	jsonStart = regexp.MustCompile(`^\s*(?:$|\{|\[\s*(?:$|[\[\]{"])|\[[^\]\n]*(?:\n|$))`)
	// openingFence is the line before JSON that was copied from a chat.
	openingFence = regexp.MustCompile("^\\s*(?:```|~~~)[^\n]*\n")
)

// readPlain reads JSON, CSV or labelled text.
func readPlain(r io.Reader, out sink) error {
	lines := &lineCounter{}
	asUTF8 := transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)
	text, start, err := withLineFeeds(transform.NewReader(r, asUTF8), lines)
	fence := openingFence.Find(start)
	switch {
	case len(bytes.TrimSpace(start)) == 0 && errors.Is(err, io.EOF):
		return memory.InputError("the file is empty")
	case err != nil && !errors.Is(err, io.EOF):
	case jsonStart.Match(start[len(fence):]):
		s := newStream(io.MultiReader(bytes.NewReader(asSpace(fence)), skipping(text, len(fence))), lines)
		s.fenced = fence != nil
		err = readJSON(s, out)
	default:
		err = readRowsOrText(text, start, lines, out)
	}
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return notUTF8(lines.last())
	}
	return err
}

func readRowsOrText(text *bufio.Reader, start []byte, lines *lineCounter, out sink) error {
	if header := findHeader(start); header != nil {
		return readCSV(skipping(text, header.offset), lines, header, spreadsheet.into(out))
	}
	if separator, found := langfuseSeparator(start); found {
		return readLangfuseCSV(newCSVReader(text, separator), lines, out)
	}
	return readText(text, lines, labelledText.into(out))
}

// withLineFeeds returns a reader of a file and a look at its start. If its lines end in a lone CR, they end in LF instead.
func withLineFeeds(r io.Reader, lines *lineCounter) (text *bufio.Reader, start []byte, err error) {
	source := bufio.NewReaderSize(r, startSize)
	r = source
	if start, _ := source.Peek(startSize); !bytes.Contains(start, []byte("\r\n")) && bytes.Contains(start, []byte("\r")) {
		r = transform.NewReader(source, runes.Map(func(char rune) rune {
			if char == '\r' {
				return '\n'
			}
			return char
		}))
	}
	text = bufio.NewReaderSize(io.TeeReader(r, lines), startSize)
	start, err = text.Peek(startSize)
	return text, start, err
}

// skipping takes a number of bytes that the reader has buffered.
func skipping(text *bufio.Reader, n int) io.Reader {
	_, _ = text.Discard(n)
	return text
}

// asSpace stands for some text, so that the offsets after it stay the file's.
func asSpace(text []byte) []byte { return bytes.Repeat([]byte(" "), len(text)) }

func notUTF8(line int) error {
	return memory.Invalid("line %d is not UTF-8; save the file as UTF-8", line)
}

// lineCounter receives a copy of the file as it is read, and turns offsets into line numbers. Offsets must not decrease.
type lineCounter struct {
	ahead          bytes.Buffer
	offset, breaks int
}

func (c *lineCounter) Write(p []byte) (int, error) { return c.ahead.Write(p) }

func (c *lineCounter) at(offset int) int {
	passed := c.ahead.Next(max(0, offset-c.offset))
	c.offset += len(passed)
	c.breaks += bytes.Count(passed, []byte("\n"))
	return c.breaks + 1
}

func (c *lineCounter) last() int { return c.at(c.offset + c.ahead.Len()) }

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

package formats

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"

	"memplay/memory"
)

// scannedText is a text file with the lines that may be labels.
type scannedText struct {
	text strings.Builder
	// labels are outside any block of code that closes, and fenced are the others.
	labels, fenced []*label
	// open is the fence of a block that has not closed yet, and beforeOpen is how many labels came before it.
	open       string
	beforeOpen int
	// latest is the last line that looked like a label, or nil.
	latest *label
}

// scanText refuses too many messages, or one that is too long, before it reads the rest.
func scanText(r io.Reader, lines *lineCounter) (*scannedText, error) {
	s, scanner, number := &scannedText{}, bufio.NewScanner(r), 1
	scanner.Buffer(nil, 2*memory.MaxText)
	for ; scanner.Scan(); number++ {
		lines.last() // lets go of what has been read
		if err := s.add(scanner.Text(), number); err != nil {
			return nil, err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return nil, atLine(number, memory.ErrTooLarge)
	}
	return s, scanner.Err()
}

// exportHeader matches the user's name and address at the top of some exporters' files, with the line after them.
var exportHeader = regexp.MustCompile(`^(?:\*\*User:?\*\*.*|User: .*@.*)\s*\n\W*(?:Created|Updated|Exported)\W*:`)

func (s *scannedText) add(line string, number int) error {
	start := s.text.Len()
	s.text.WriteString(line + "\n")
	switch {
	case number == 3 && len(s.labels) == 0 && exportByline.MatchString(line):
		return memory.InputError("this is the Markdown export, which is for reading; import the JSON export")
	case len(s.labels) == 1 && s.labels[0].line >= number-2 && exportHeader.MatchString(s.text.String()[s.labels[0].start:]):
		s.labels, s.beforeOpen = nil, 0
	}
	if l := labelIn(line); l != nil {
		line = line[l.textStart:]
		l.line, l.start, l.textStart, l.lineEnd = number, start, start+l.textStart, s.text.Len()
		s.labels, s.latest = append(s.labels, l), l
	}
	s.followFence(line)
	switch {
	case len(s.labels)+len(s.fenced) > maxMessages:
		return atLine(number, errTooLong)
	case s.latest != nil && s.text.Len()-s.latest.start > 2*memory.MaxText:
		return atLine(s.latest.line, memory.ErrTooLarge)
	}
	return nil
}

var fence = regexp.MustCompile("```+|^ *~~~+")

// followFence takes a line without its label. A block that never closes, as in a reply that was cut off, hides no label.
func (s *scannedText) followFence(line string) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return
	}
	found := fence.FindAllStringIndex(line, -1)
	if len(found)%2 == 0 {
		return
	}
	last := found[len(found)-1]
	marks, namesLanguage := strings.TrimSpace(line[last[0]:last[1]]), !blank(line[last[1]:])
	switch {
	case !blank(line[:last[0]]) && strings.Contains(strings.TrimRight(line[last[1]:], " \t"), " "): // a sentence mentions the marks
	case s.open == "" || marks == s.open && namesLanguage:
		s.open, s.beforeOpen = marks, len(s.labels)
	case strings.HasPrefix(marks, s.open) && !namesLanguage:
		s.fenced = append(s.fenced, s.labels[s.beforeOpen:]...)
		s.open, s.labels = "", s.labels[:s.beforeOpen]
	}
}

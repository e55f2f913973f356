package transcript

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

// A speaker's label may be in Markdown's bold, and have a time in brackets before it.
var speakerLabel = regexp.MustCompile(`(?i)^([\s\pZ]*)(?:\[[\d\pP\pZapmtz+]{4,30}\] *)?(?:\*\*)?` +
	`(human|user|ai|assistant|system|you|me|chatgpt|claude|gemini|bot)(?: said)?(?:\*\*)?[\t\pZ]*[:：](?:\*\*\B)?`)

var usualLabels = []string{"human", "user", "ai", "assistant", "system"}

func roleOf(label string) memory.Role {
	m, _ := spoken("", label, nil) // it knows every label
	return m.role
}

// textReader gathers lines into messages, each of which starts at a speaker's label.
type textReader struct {
	turns   turnBuilder
	speaker string
	text    strings.Builder
	line    int      // where the message starts
	indent  int      // of the first label
	labels  []string // as they have been spelt
	fenced  bool
}

func readText(r io.Reader, lines *lineCounter, emit sink) error {
	var t textReader
	scanner, line := bufio.NewScanner(r), 1
	scanner.Buffer(nil, 2*memory.MaxText)
	for ; scanner.Scan(); line++ {
		lines.last() // lets go of what has been read
		if err := t.add(scanner.Text(), line); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return atLine(line, memory.ErrTooLarge)
	}
	if err := errors.Join(scanner.Err(), t.endMessage()); err != nil || len(t.turns.messages) == 0 {
		return err
	}
	s := t.turns.scenario()
	if len(t.turns.places) > 1 && (!t.hasSpoken(memory.User) || !t.hasSpoken(memory.Assistant)) {
		s.Notices = append(s.Notices, `Only one speaker was found, so all of it is one message. Label the other "User:" or "Assistant:".`)
	}
	return emit(func() (*Scenario, error) { return s, nil })
}

func (t *textReader) add(text string, line int) error {
	if label := speakerLabel.FindStringSubmatch(text); label != nil && t.opensMessage(len(label[1]), label[2]) {
		if err := t.endMessage(); err != nil {
			return err
		}
		if t.speaker == "" {
			t.indent = len(label[1])
		}
		if !slices.Contains(t.labels, label[2]) {
			t.labels = append(t.labels, label[2])
		}
		t.speaker = label[2]
		t.line = line
		t.fenced = false
		text = text[len(label[0]):]
	}
	t.fenced = t.fenced != (strings.Count(text, "```")%2 == 1)
	if t.speaker == "" {
		if line == 3 && exportByline.MatchString(text) {
			return memory.InputError("this is the Markdown export, which is for reading; import the JSON export")
		}
		if !blank(text) {
			t.turns.omit(preamble)
		}
		return nil
	}
	t.text.WriteString(text + "\n")
	if t.text.Len() > 2*memory.MaxText {
		return atLine(t.line, memory.ErrTooLarge)
	}
	return nil
}

// opensMessage tells a label from a line of a message, such as "user: root" in a block of code.
// A stray space before a label is allowed.
func (t *textReader) opensMessage(indent int, label string) bool {
	switch {
	case t.speaker == "":
		return true
	case !slices.Contains(usualLabels, strings.ToLower(label)) && t.hasSpoken(roleOf(label)):
		return slices.Contains(t.labels, label) // "You:" is also an ordinary thing to write
	case strings.EqualFold(label, "system"):
		return strings.EqualFold(t.speaker, label)
	case t.fenced:
		return indent <= t.indent && slices.Contains(t.labels, label)
	}
	return indent <= t.indent+1 || slices.Contains(t.labels, label)
}

func (t *textReader) hasSpoken(role memory.Role) bool {
	return slices.ContainsFunc(t.labels, func(label string) bool { return roleOf(label) == role })
}

func (t *textReader) endMessage() error {
	if t.speaker == "" {
		return nil
	}
	m, err := spoken("speaker", t.speaker, []part{{text: strings.TrimSpace(t.text.String())}})
	t.text.Reset()
	if len(t.turns.places) == maxMessages {
		err = errTooLong
	}
	if err == nil {
		err = t.turns.add(m)
	}
	if err != nil {
		return atLine(t.line, err)
	}
	return nil
}

package lessons

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// parse reads and checks a lesson. It words each mistake for a teacher, after the file and the line.
func (l *Lesson) parse(data []byte) (mistakes error) {
	documents, err := readDocuments(data)
	switch {
	case err != nil:
		line, text := firstBadLine(data, err)
		return memory.Invalid("%s:%d: %s\n    %s", l.source.file, line, inOurWords(err.Error()), prose.Excerpt(text, 100))
	case len(documents) == 0:
		return memory.Invalid("%s: the file is empty", l.source.file)
	case len(documents) > 1:
		return memory.Invalid("%s:%d: a second document starts here; give each lesson a file of its own, or remove this ---",
			l.source.file, documents[1].Line)
	}
	l.source.tree = documents[0]
	if err := l.source.droppedIn(&l.source.tree); err != nil {
		return err
	}

	strict := yaml.NewDecoder(bytes.NewReader(data))
	strict.KnownFields(true)
	if err = strict.Decode(l); err == nil {
		return l.check()
	}
	complaints := []string{err.Error()}
	if many, ok := errors.AsType[*yaml.TypeError](err); ok {
		complaints = many.Errors
	}
	for _, complaint := range complaints {
		mistakes = errors.Join(mistakes, memory.Invalid("%s:%d: %s", l.source.file, lineNamedIn(complaint), inOurWords(complaint)))
	}
	return mistakes
}

// readDocuments leaves out those that are empty, as after a closing ---.
func readDocuments(data []byte) (documents []yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if document.Content[0].ShortTag() != "!!null" {
			documents = append(documents, document)
		}
	}
}

// firstBadLine finds the line after the longest start of the file that parses.
// The parser's own line is often that of the block around the mistake, or of a later place where it gave up.
func firstBadLine(data []byte, err error) (number int, text string) {
	const longestBlock = 300
	lines := slices.Collect(bytes.Lines(data))
	number = min(len(lines), lineNamedIn(err.Error())+longestBlock)
	for ; number > 1; number-- {
		if _, err := readDocuments(slices.Concat(lines[:number-1]...)); err == nil {
			break
		}
	}
	// JSON is one long bracket, so no start of it parses.
	if number == 1 && bytes.HasPrefix(lines[0], []byte("{")) {
		number = min(len(lines), lineNamedIn(err.Error()))
	}
	return number, strings.ToValidUTF8(string(lines[number-1]), "?")
}

var namedLine = regexp.MustCompile(`line (\d+): `)

func lineNamedIn(complaint string) (line int) {
	if match := namedLine.FindStringSubmatch(complaint); match != nil {
		line, _ = strconv.Atoi(match[1]) // too many digits leave the largest number
	}
	return cmp.Or(line, 1)
}

const needsQuotes = `text needs quotes if it has ": " in it, or starts with { [ * or a quotation mark`

// plainWords has what to say in place of each complaint of the parser's. The first that matches is used.
var plainWords = []struct {
	complaint *regexp.Regexp
	words     string
}{
	{
		regexp.MustCompile(`field (.+) not found in type`),
		`there is no key "$1" here; check its spelling, and that any text with a comma inside { } has quotes`,
	},
	{regexp.MustCompile(`mapping key (".*") already defined at line (\d+)`), `the key $1 is here twice; the first is on line $2`},
	{regexp.MustCompile(`into \[\]\S+$`), `this must be a list, with "- " in front of each item or [ ] around them all`},
	{regexp.MustCompile(`into (?:string|lessons\.Panel)$`), `this must be text; ` + needsQuotes},
	{regexp.MustCompile(`into int$`), `this must be a whole number`},
	{regexp.MustCompile(`into bool$`), `this must be true or false`},
	{regexp.MustCompile(`cannot unmarshal`), `this must be keys with values, each as in "key: value"`},
	{regexp.MustCompile(`UTF-8|UTF-16|control characters`), `this line has a character that cannot be read; save the file as UTF-8 text`},
	{
		regexp.MustCompile(`tab character|cannot start any token`),
		`indent with spaces and not tabs, and put quotes around text that starts with @, % or a backtick`,
	},
	{
		regexp.MustCompile(`mapping values are not allowed`),
		`text with ": " in it needs quotes; if this is a key, line it up with the keys beside it`,
	},
	{regexp.MustCompile(`end of stream|document indicator`), `a quotation mark on this line is never closed`},
	{
		regexp.MustCompile(`expected ',' or`),
		`a bracket or a quotation mark on this line is never closed, or text inside the brackets needs quotes`,
	},
	{
		regexp.MustCompile(`could not find expected ':'`),
		`this line needs a key and a colon; if it goes on from the line above, indent it further`,
	},
	{regexp.MustCompile(`escape|hexdecimal`), `a backslash inside double quotes must be written twice`},
	{regexp.MustCompile(`anchor|alphabetic or numeric`), `text that starts with * or & needs quotes`},
	{regexp.MustCompile(``), `this line cannot be read; check that it lines up with the ones beside it, and note that ` + needsQuotes},
}

func inOurWords(complaint string) string {
	for _, plain := range plainWords {
		if match := plain.complaint.FindStringSubmatchIndex(complaint); match != nil {
			return string(plain.complaint.ExpandString(nil, plain.words, complaint, match))
		}
	}
	return complaint
}

// source is a lesson's file, for the places of its mistakes.
type source struct {
	file string
	tree yaml.Node
}

// droppedIn reports what YAML would leave out without a word: an empty item of a list, and the rest of a text from a # on.
func (s source) droppedIn(node *yaml.Node) (mistakes error) {
	isPlainText := node.Kind == yaml.ScalarNode && node.Style == 0 && node.ShortTag() == "!!str"
	if isPlainText && partOfText.MatchString(node.LineComment) {
		return memory.Invalid("%s:%d: %q would be lost as a comment; put the whole text in quotes, or start a comment with # and a word",
			s.file, node.Line, prose.Excerpt(node.LineComment, 40))
	}
	for _, child := range node.Content {
		if node.Kind == yaml.SequenceNode && child.ShortTag() == "!!null" {
			mistakes = errors.Join(mistakes, memory.Invalid("%s:%d: this item is empty; fill it in or remove its dash", s.file, child.Line))
		}
		mistakes = errors.Join(mistakes, s.droppedIn(child))
	}
	return mistakes
}

var partOfText = regexp.MustCompile(`^#+([^\s#]|\s*\d)`)

// mistake places an error by a path such as "steps.2.claims.0", or as near to it as the file goes.
func (s source) mistake(path string, err error) error {
	node, line := s.tree.Content[0], 1
	for key := range strings.SplitSeq(path, ".") {
		index, _ := strconv.Atoi(key)
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode && i == index {
				node, line = child, child.Line
				break
			}
			if node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == key {
				node, line = node.Content[i+1], child.Line
				break
			}
		}
	}
	return memory.InputError(fmt.Sprintf("%s:%d: %v", s.file, line, err))
}

package lessons

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"memplay/memory"
)

//go:embed course
var ours embed.FS

// Ours returns the embedded lessons.
func Ours() (Course, error) {
	files, err := fs.Sub(ours, "course")
	if err != nil {
		return nil, err
	}
	return load(files, "")
}

// Load reads a teacher's lessons. Its error names every mistake, by file and line.
func Load(dir string) (Course, error) {
	course, err := load(os.DirFS(dir), dir)
	if err == nil && len(course) == 0 {
		err = memory.Invalid("%s holds no lesson; each is a .yaml file", dir)
	}
	return course, err
}

// With returns c followed by more, of which one with the same id as one of c takes its place.
func (c Course) With(more Course) Course {
	all := slices.Clone(c)
	for _, l := range more {
		if n := all.Number(l.ID); n > 0 {
			all[n-1] = l
		} else {
			all = append(all, l)
		}
	}
	return all
}

var (
	lessonFile = regexp.MustCompile(`(?i)^(?:\d+[-_ .]+)?([^.~].*)\.(?:ya?ml|json)$`)
	notInID    = regexp.MustCompile(`[^a-z0-9]+`)
)

func load(files fs.FS, dir string) (course Course, mistakes error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, memory.Invalid("the lessons in %s cannot be read: %v", dir, errors.Unwrap(err))
	}
	for _, entry := range entries {
		name := lessonFile.FindStringSubmatch(entry.Name())
		if name == nil || entry.IsDir() {
			continue
		}
		l := &Lesson{ID: idOf(name[1]), source: source{file: filepath.Join(dir, entry.Name())}}
		data, err := fs.ReadFile(files, entry.Name())
		if err == nil {
			err = l.parse(data)
		}
		if n := course.Number(l.ID); n > 0 {
			err = errors.Join(err, memory.Invalid("%s: its name is too like that of %s", l.source.file, course[n-1].source.file))
		}
		course, mistakes = append(course, l), errors.Join(mistakes, err)
	}
	return course, mistakes
}

// idOf makes a name fit for a URL and for a chat's id, whatever its script.
func idOf(name string) string {
	id := strings.Trim(notInID.ReplaceAllString(strings.ToLower(url.PathEscape(strings.ReplaceAll(name, " ", "-"))), "-"), "-")
	return cmp.Or(id[:min(len(id), 100)], "lesson")
}

var (
	yamlLine     = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	unknownKey   = regexp.MustCompile(`field (.+) not found in type .*`)
	wrongKind    = regexp.MustCompile(`cannot unmarshal .* into (\S+)$`)
	kindsInWords = []struct{ prefix, words string }{{"[]", "a list"}, {"string", "text"}, {"lessons.Panel", "text"}, {"int", "a whole number"}, {"bool", "true or false"}, {"", "keys with values"}}
)

func (l *Lesson) parse(data []byte) (mistakes error) {
	strict := yaml.NewDecoder(bytes.NewReader(data))
	strict.KnownFields(true)
	err := strict.Decode(l)
	if errors.Is(err, io.EOF) {
		return memory.Invalid("%s: the file is empty", l.source.file)
	}
	if err == nil {
		err = yaml.Unmarshal(data, &l.source.tree)
	}
	if err == nil {
		return l.check()
	}
	complaints := []string{err.Error()}
	if many, ok := errors.AsType[*yaml.TypeError](err); ok {
		complaints = many.Errors
	}
	for _, complaint := range complaints {
		place := yamlLine.FindStringSubmatch(complaint)
		mistakes = errors.Join(mistakes, memory.Invalid("%s:%s: %s", l.source.file, cmp.Or(place[1], "1"), inOurWords(complaint[len(place[0]):])))
	}
	return mistakes
}

// inOurWords takes Go's types out of the parser's complaints.
func inOurWords(complaint string) string {
	if match := wrongKind.FindStringSubmatch(complaint); match != nil {
		for _, kind := range kindsInWords {
			if strings.HasPrefix(match[1], kind.prefix) {
				return "this must be " + kind.words + `; text with ": " in it needs quotes`
			}
		}
	}
	return unknownKey.ReplaceAllString(complaint, `there is no key "$1" here; check its spelling, and that any text with a comma inside { } has quotes`)
}

// source is a lesson's file, for the places of its mistakes.
type source struct {
	file string
	tree yaml.Node
}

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

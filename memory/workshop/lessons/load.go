package lessons

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
	// JSON is also the format of exported chats, which may well lie in the same folder.
	challengeKey = regexp.MustCompile(`(?m)"challenge"\s*:|^challenge:`)
	notInID      = regexp.MustCompile(`[^a-z0-9]+`)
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
		if err == nil && strings.EqualFold(filepath.Ext(entry.Name()), ".json") && !challengeKey.Match(data) {
			slog.Warn(l.source.file + ` is passed over: it has no "challenge", so it is no lesson`)
			continue
		}
		if err == nil {
			err = l.parse(data)
		}
		if n := course.Number(l.ID); n > 0 {
			err = errors.Join(err, memory.Invalid("%s: its name is too like that of %s", l.source.file, course[n-1].source.file))
		}
		course = append(course, l)
		mistakes = errors.Join(mistakes, err)
	}
	return course, mistakes
}

// idOf makes a name fit for a URL and for a chat's id, whatever its script.
func idOf(name string) string {
	id := strings.Trim(notInID.ReplaceAllString(strings.ToLower(url.PathEscape(strings.ReplaceAll(name, " ", "-"))), "-"), "-")
	return cmp.Or(id[:min(len(id), 100)], "lesson")
}

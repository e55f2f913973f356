package formats

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

// File is a named input that can be read any number of times.
type File struct {
	Name string
	Open func() (io.ReadCloser, error)
	// IsLeftOut is true for a file that a folder has beside its conversations. It is only named, with ErrLeftOut.
	IsLeftOut bool
}

// Extensions are those of the files in a folder that may hold conversations.
var Extensions = []string{".json", ".jsonl", ".ndjson", ".txt", ".md", ".csv", ".tsv", ".zip"}

// ErrLeftOut is the fault of a File that is left out.
var ErrLeftOut error = memory.InputError("It is left out, because its name ends in none of " + strings.Join(Extensions, ", ") +
	". If it holds conversations, name it by itself.")

var notWorthNaming = regexp.MustCompile(`(?:^|/)(?:\.[^/.]|__MACOSX/|(?i:readme|licen[cs]e)(?:\.[^/]*)?$)`)

// AppendFromFolder adds a file that has a path within a folder, with slashes, unless it is hidden, a README or a licence.
func AppendFromFolder(files []File, within string, f File) []File {
	if notWorthNaming.MatchString(within) {
		return files
	}
	f.IsLeftOut = !slices.Contains(Extensions, strings.ToLower(path.Ext(within)))
	return append(files, f)
}

// CountRead counts the files that are not left out.
func CountRead(files []File) int {
	return countFunc(files, func(f File) bool { return !f.IsLeftOut })
}

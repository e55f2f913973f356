package collection

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memplay/memory"
	"memplay/memory/formats"
)

// FilesAt lists the files at some paths, each once. A folder stands for all that is in or below it,
// apart from what is hidden, a README and a licence. The path - stands for stdin.
func FilesAt(paths []string, stdin io.Reader) (files []formats.File, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := filesAt(path, stdin)
		if err != nil {
			return nil, memory.InputError(err.Error())
		}
		for _, file := range found {
			absolute, err := filepath.Abs(file.Name)
			if err != nil {
				return nil, err
			}
			if !seen[absolute] {
				files = append(files, file)
			}
			seen[absolute] = true
		}
	}
	return files, nil
}

func filesAt(root string, stdin io.Reader) (files []formats.File, err error) {
	info, err := os.Stat(root)
	switch {
	case root == "-":
		return kept(NameOf(root, 0), stdin)
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []formats.File{onDisk(root)}, nil
	case !info.IsDir(): // a pipe can be read only once
		pipe, err := os.Open(root)
		if err != nil {
			return nil, err
		}
		defer pipe.Close()
		return kept(root, pipe)
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir():
			files = formats.AppendFromFolder(files, path, onDisk(filepath.Join(root, path)))
		}
		return err
	})
	if err == nil && formats.CountRead(files) == 0 {
		err = fmt.Errorf("the folder %s holds no file that ends in %s", root, strings.Join(formats.Extensions, ", "))
	}
	return files, err
}

// NameOf is the name of the conversation with a number in a file. With 0 it is that of the file, and of its only conversation.
func NameOf(path string, number int) string {
	name := filepath.ToSlash(filepath.Clean(path))
	if path == "-" {
		name = "standard input"
	}
	if number > 0 {
		name += fmt.Sprint("#", number)
	}
	return name
}

func onDisk(path string) formats.File {
	return formats.File{Name: NameOf(path, 0), Open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func kept(name string, r io.Reader) ([]formats.File, error) {
	content, err := io.ReadAll(io.LimitReader(r, formats.MaxFile+1))
	return []formats.File{{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }}}, err
}

// SeveralError is for a file of several conversations, when only one was expected.
type SeveralError struct{ File string }

func (e SeveralError) Error() string { return e.Unwrap().Error() }

func (e SeveralError) Unwrap() error {
	return memory.Invalid("%s holds several conversations; take them all with --all", e.File)
}

// FromFiles is the conversations of some files. Unless all is set, one that holds several is a SeveralError.
// A file that cannot be opened, or is too large, stands for one conversation that cannot be read.
func FromFiles(files []formats.File, all bool) Source {
	return func(visit func(Conversation) error) error {
		// The first of a file is held back, because it has a number in its name only if a second follows.
		var first *Conversation
		counts := map[string]int{}
		release := func(nextFile string) error {
			held := first
			if held == nil {
				return nil
			}
			first = nil
			if held.Name == nextFile {
				held.Name = NameOf(held.Name, 1)
			}
			return visit(*held)
		}
		err := formats.ReadEach(files, formats.UsualLimits, func(file string, s *formats.Scenario, fault error) error {
			counts[file]++
			if counts[file] > 1 && !all {
				return SeveralError{File: file}
			}
			if err := release(file); err != nil {
				return err
			}
			if counts[file] == 1 {
				first = &Conversation{Name: file, Scenario: s, Fault: fault}
				return nil
			}
			return visit(Conversation{Name: NameOf(file, counts[file]), Scenario: s, Fault: fault})
		})
		if err != nil {
			return err
		}
		return release("")
	}
}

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
	"memplay/memory/transcript"
)

// File is a named input that can be read any number of times.
type File struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// FilesAt lists the files at some paths, each once. A folder stands for all that is in or below it and may hold a conversation,
// apart from what is hidden, a README and a licence. The path - stands for stdin.
func FilesAt(paths []string, stdin io.Reader) (files []File, err error) {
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

func filesAt(root string, stdin io.Reader) (files []File, err error) {
	info, err := os.Stat(root)
	switch {
	case root == "-":
		return kept(NameOf(root, 0), stdin)
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []File{onDisk(root)}, nil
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
		case !entry.IsDir() && transcript.MayHoldConversations(path):
			files = append(files, onDisk(filepath.Join(root, path)))
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s holds no file that ends in %s", root, strings.Join(transcript.Extensions, ", "))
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

func onDisk(path string) File {
	return File{Name: NameOf(path, 0), Open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func kept(name string, r io.Reader) ([]File, error) {
	content, err := io.ReadAll(io.LimitReader(r, transcript.MaxFile+1))
	return []File{{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }}}, err
}

// SeveralError is for a file of several conversations, when only one was expected.
type SeveralError struct{ File string }

func (e SeveralError) Error() string { return e.Unwrap().Error() }

func (e SeveralError) Unwrap() error {
	return memory.Invalid("%s holds several conversations; take them all with --all", e.File)
}

// FromFiles is the conversations of some files. Unless all is set, one that holds several is a SeveralError.
// A file that cannot be opened, or is too large, stands for one conversation that cannot be read.
func FromFiles(files []File, all bool) Source {
	return func(visit func(Conversation) error) error {
		for _, file := range files {
			if err := file.each(all, visit); err != nil {
				return err
			}
		}
		return nil
	}
}

// each holds the first conversation back until it knows whether there is a second, which decides its name.
func (f File) each(all bool, visit func(Conversation) error) error {
	content, err := f.Open()
	if err != nil {
		return visit(Conversation{Name: f.Name, Fault: err})
	}
	defer content.Close()

	var (
		first   Conversation
		number  int
		stopped error
	)
	err = transcript.ReadEach(content, transcript.UsualLimits, func(s *transcript.Scenario, fault error) error {
		number++
		next := Conversation{Name: NameOf(f.Name, number), Scenario: s, Fault: fault}
		switch {
		case number == 1:
			first = next
			return nil
		case !all:
			stopped = SeveralError{File: f.Name}
		case number == 2:
			stopped = visit(first)
		}
		if stopped == nil {
			stopped = visit(next)
		}
		return stopped
	})
	switch {
	case stopped != nil:
		return stopped
	case err != nil:
		return visit(Conversation{Name: f.Name, Fault: err})
	case number == 1:
		first.Name = f.Name
		return visit(first)
	}
	return nil
}

package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
)

// mostInMemory is the largest file that does not go through a temporary one.
const mostInMemory = 4 << 20

// seekable is a file on disk, or an upload that is stored.
type seekable interface {
	io.ReaderAt
	io.Seeker
}

// measure reads r to its end, so that its size is known and an archive's index can be reached. It stops at the first byte over the limit.
func measure(r io.Reader, limits Limits) (file *io.SectionReader, release func(), err error) {
	file, release = sectionOf(r), func() {}
	if file == nil {
		buffered := bufio.NewReader(r)
		start, _ := buffered.Peek(len(zipMagic)) // reading the rest reports any error
		if file, release, err = spool(io.LimitReader(buffered, limits.of(bytes.NewReader(start))+1)); err != nil {
			return nil, nil, err
		}
	}
	if file.Size() > limits.of(file) {
		release()
		return nil, nil, ErrTooLarge
	}
	return file, release, nil
}

// sectionOf is nil unless the rest of r can be read at any offset.
func sectionOf(r io.Reader) *io.SectionReader {
	file, canSeek := r.(seekable)
	if !canSeek {
		return nil
	}
	start, startErr := file.Seek(0, io.SeekCurrent)
	end, endErr := file.Seek(0, io.SeekEnd)
	_, backErr := file.Seek(start, io.SeekStart)
	_, readErr := file.ReadAt(make([]byte, 1), start)
	if cmp.Or(startErr, endErr, backErr, readErr) != nil || end <= start { // a pipe, a device or a folder
		return nil
	}
	return io.NewSectionReader(file, start, end-start)
}

func spool(r io.Reader) (file *io.SectionReader, release func(), err error) {
	start, err := io.ReadAll(io.LimitReader(r, mostInMemory))
	if err != nil || len(start) < mostInMemory {
		return io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), func() {}, err
	}
	temporary, err := os.CreateTemp("", "memplay-import-*")
	if err != nil {
		return nil, nil, err
	}
	release = func() {
		temporary.Close()
		os.Remove(temporary.Name())
	}
	size, err := io.Copy(temporary, io.MultiReader(bytes.NewReader(start), r))
	if err != nil {
		release()
		return nil, nil, err
	}
	return io.NewSectionReader(temporary, 0, size), release, nil
}

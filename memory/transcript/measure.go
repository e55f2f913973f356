package transcript

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
)

// mostInMemory is the largest file that does not go through a temporary one.
const mostInMemory = 4 << 20

// measure reads r to its end, so that its size is known and an archive's index can be reached.
// It stops at the first byte over maxBytes.
func measure(r io.Reader, maxBytes int64) (file *io.SectionReader, release func(), err error) {
	file, release, err = spool(http.MaxBytesReader(nil, io.NopCloser(r), maxBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		err = ErrTooLarge
	}
	return file, release, err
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

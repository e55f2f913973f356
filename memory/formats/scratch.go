package formats

import "os"

// scratch holds the pieces of a file that must all be seen before any conversation is whole, as traces must.
// The first few stay in memory, and the rest go to a temporary file.
type scratch struct {
	inMemory int
	file     *os.File
	fileSize int64
}

// storedBytes are in memory or else at an offset in a scratch's file. They can be loaded until that is closed.
type storedBytes struct {
	inMemory []byte
	file     *os.File
	offset   int64
	size     int
}

func (s *scratch) store(data []byte) (stored storedBytes, err error) {
	if s.inMemory+len(data) <= mostInMemory {
		s.inMemory += len(data)
		return storedBytes{inMemory: data}, nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "memplay-import-*"); err != nil {
			return stored, err
		}
	}
	stored = storedBytes{file: s.file, offset: s.fileSize, size: len(data)}
	s.fileSize += int64(len(data))
	_, err = s.file.Write(data)
	return stored, err
}

func (s *scratch) close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}

func (b storedBytes) load() ([]byte, error) {
	if b.file == nil {
		return b.inMemory, nil
	}
	data := make([]byte, b.size)
	_, err := b.file.ReadAt(data, b.offset)
	return data, err
}

// storedObject is an object without its JSON, which load puts back.
type storedObject struct {
	outline object
	json    storedBytes
}

func (s *scratch) storeObject(o object) (storedObject, error) {
	json, err := s.store(o.raw)
	o.raw = nil
	return storedObject{outline: o, json: json}, err
}

func (s storedObject) load() (o object, err error) {
	o = s.outline
	o.raw, err = s.json.load()
	return o, err
}

func loadAll(stored []storedObject) (objects []object, err error) {
	objects = make([]object, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		objects[i], err = stored[i].load()
	}
	return objects, err
}

package sqlite

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// chunk is a row of a log.
type chunk struct {
	compressed bool
	data       []byte
}

const (
	// A write of fewer bytes than this, such as an ordinary turn, is not worth compressing.
	leastCompressed = 4 << 10
	chunkSize       = 32 << 10
)

// The errors are ignored, because only an invalid option causes one.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil)
		return d
	})
)

// pack turns the entries of one write into rows. In a compressed stream each entry follows its length.
func pack(entries []json.RawMessage) (chunks []chunk) {
	size := 0
	for _, entry := range entries {
		chunks = append(chunks, chunk{data: entry})
		size += len(entry)
	}
	if size < leastCompressed {
		return chunks
	}
	stream := make([]byte, 0, size+binary.MaxVarintLen32*len(entries))
	for _, entry := range entries {
		stream = append(binary.AppendUvarint(stream, uint64(len(entry))), entry...)
	}
	chunks = nil
	for data := range slices.Chunk(encoder().EncodeAll(stream, nil), chunkSize) {
		chunks = append(chunks, chunk{compressed: true, data: data})
	}
	return chunks
}

// unpack returns the entries of a whole log. The streams of writes that follow each other read as one.
func unpack(chunks []chunk) (entries []json.RawMessage, err error) {
	var stream []byte
	for i, c := range chunks {
		if !c.compressed {
			entries = append(entries, c.data)
			continue
		}
		stream = append(stream, c.data...)
		if i+1 == len(chunks) || !chunks[i+1].compressed {
			if entries, err = appendStream(entries, stream); err != nil {
				return nil, fmt.Errorf("%w: %w", errDamaged, err)
			}
			stream = nil
		}
	}
	return entries, nil
}

func appendStream(entries []json.RawMessage, compressed []byte) ([]json.RawMessage, error) {
	// The lengths need no check of their own, because decoding verifies the stream's checksum.
	stream, err := decoder().DecodeAll(compressed, nil)
	for err == nil && len(stream) > 0 {
		length, width := binary.Uvarint(stream)
		end := width + int(length)
		entries = append(entries, stream[width:end:end])
		stream = stream[end:]
	}
	return entries, err
}

// packedCurrent is a chat's current state in one of two columns. After a rebuild it can hold every version of the notes.
type packedCurrent struct {
	plain      string
	compressed []byte
}

func packCurrent(current json.RawMessage) packedCurrent {
	if len(current) < chunkSize {
		return packedCurrent{plain: string(current)}
	}
	return packedCurrent{compressed: encoder().EncodeAll(current, nil)}
}

func (p packedCurrent) unpack() (json.RawMessage, error) {
	if len(p.compressed) == 0 {
		return json.RawMessage(p.plain), nil
	}
	current, err := decoder().DecodeAll(p.compressed, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return current, nil
}

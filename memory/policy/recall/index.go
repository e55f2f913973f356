// Package recall finds the past exchanges that are most like a message.
package recall

import (
	"crypto/sha256"
	"strings"

	"memplay/memory/conversation"
)

// Index follows one conversation as it grows, and reads each exchange once.
// It is not safe for concurrent use.
type Index struct {
	words   Keywords
	digests [][sha256.Size]byte // of the transcript up to each exchange

	// messages serves the search of past chats.
	messages messageIndex

	embedder string
	vectors  [][]float32 // nil where there is none yet
	sketches sketches

	// The scores of the latest search, whose space the next one uses again.
	keywords, own, spread sparse
	cosines               []float64
}

// Sync brings the index in line with t, and returns how many exchanges it already had.
// A change of embedder drops the vectors, and then none counts as had.
func (x *Index) Sync(t conversation.Transcript, embedder string) (had int) {
	had = min(len(x.digests), t.Turns())
	for had > 0 && x.digests[had-1] != t.UpTo(had).Digest() {
		had--
	}
	x.words.Truncate(had)
	x.digests = x.digests[:had]
	x.vectors = x.vectors[:had]
	x.sketches.truncate(had)
	for i := had; i < t.Turns(); i++ {
		x.words.Add(Document(t, i))
		x.digests = append(x.digests, t.UpTo(i+1).Digest())
		x.vectors = append(x.vectors, nil)
	}
	if x.embedder != embedder {
		x.embedder, had = embedder, 0
		clear(x.vectors)
		x.sketches.truncate(0)
	}
	return had
}

// Document is the text of one exchange, counted from 0.
func Document(t conversation.Transcript, i int) string {
	var texts []string
	for _, m := range t.Turn(i + 1) {
		texts = append(texts, m.Readable())
	}
	return strings.Join(texts, "\n")
}

// SetVector stores the embedding of an exchange.
func (x *Index) SetVector(i int, vector []float32) { x.vectors[i] = unit(vector) }

// Unembedded returns at most n of the exchanges [from, to) that have no vector, the newest first.
func (x *Index) Unembedded(from, to, n int) (missing []int) {
	for i := to - 1; i >= from && len(missing) < n; i-- {
		if x.vectors[i] == nil {
			missing = append(missing, i)
		}
	}
	return missing
}

package tokens

import (
	"iter"
	"strings"
	"unicode"
)

// Count returns the number of tokens in text. Markers such as <|endoftext|> are ordinary text.
func (e Encoding) Count(text string) (n int) {
	// No token spans the start of a space that follows a visible character, so words are counted apart, and remembered.
	v, start := e.vocabulary(), 0
	for i := 1; i <= len(text); i++ {
		if i == len(text) || text[i] == ' ' && '!' <= text[i-1] && text[i-1] <= '~' {
			n += v.countWord(text[start:i])
			start = i
		}
	}
	return n
}

func (v *vocabulary) count(text string) (n int) {
	for chunk := range boundedChunks(text) {
		n += len(v.bpe.EncodeOrdinary(chunk))
	}
	return n
}

// Split yields the bytes of each token. A token may hold only part of a character.
func (e Encoding) Split(text string) iter.Seq[string] {
	v := e.vocabulary()
	return func(yield func(string) bool) {
		for chunk := range boundedChunks(text) {
			for _, id := range v.bpe.EncodeOrdinary(chunk) {
				if !yield(v.tokens[id]) {
					return
				}
			}
		}
	}
}

// Rank returns the place of a short text in the vocabulary, if it is one token. Commoner text ranks lower.
func (e Encoding) Rank(text string) (rank int, isToken bool) {
	if ids := e.vocabulary().bpe.EncodeOrdinary(text); len(ids) == 1 {
		return ids[0], true
	}
	return 0, false
}

// Truncate returns the start of text, in whole characters and at most limit tokens.
func (e Encoding) Truncate(text string, limit int) string {
	if len(text) <= limit { // no token is shorter than a byte
		return strings.ToValidUTF8(text, "")
	}
	for keep := limit; keep > 0; keep-- {
		var head strings.Builder
		n := 0
		for token := range e.Split(text) {
			n++
			if n > keep {
				break
			}
			head.WriteString(token)
		}
		// A prefix can tokenise differently once it stands alone.
		if prefix := strings.ToValidUTF8(head.String(), ""); e.Count(prefix) <= limit {
			return prefix
		}
	}
	return ""
}

// maxRun bounds a run of letters, digits, spaces or symbols, in bytes. Byte-pair
// merging is quadratic in the run, and each cut can shift the count by a token or two.
const maxRun = 2000

// boundedChunks yields text whole unless it holds a run longer than maxRun.
func boundedChunks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		chunkStart, runStart, run := 0, 0, letters
		if len(text) > maxRun {
			for i, r := range text {
				if class := classify(r, run); class != run {
					run, runStart = class, i
				} else if i-runStart >= maxRun {
					if !yield(text[chunkStart:i]) {
						return
					}
					chunkStart, runStart = i, i
				}
			}
		}
		yield(text[chunkStart:])
	}
}

type runClass int

const (
	letters runClass = iota
	digits
	spaces
	symbols
)

// classify follows tiktoken's patterns, in which marks join any run and line breaks join symbols.
func classify(r rune, current runClass) runClass {
	switch {
	case unicode.IsLetter(r):
		return letters
	case unicode.IsNumber(r):
		return digits
	case unicode.IsMark(r), current == symbols && (r == '\n' || r == '\r'):
		return current
	case unicode.IsSpace(r):
		return spaces
	}
	return symbols
}

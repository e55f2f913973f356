// Package textdelta writes a text as the lines that it shares with an earlier one, and the rest.
package textdelta

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// Delta is the pieces of a text, in order. Its JSON is part of the stored format.
type Delta []Piece

// Piece is the bytes [From, To) of the earlier text, followed by New.
type Piece struct {
	From int    `json:"from,omitempty"`
	To   int    `json:"to,omitempty"`
	New  string `json:"new,omitempty"`
}

// Make returns text as a change to base.
func Make(base, text string) Delta {
	switch {
	case text == "":
		return nil
	case !utf8.ValidString(base): // JSON would mend it, and so move its lines
		return Delta{{New: text}}
	}
	shared := sharedLines(base, text)
	starts, offset := map[string]int{}, shared
	for line := range strings.Lines(base[shared:]) {
		starts[strings.TrimSuffix(line, "\n")] = offset
		offset += len(line)
	}

	delta := Delta{{To: shared}}
	newFrom := shared // where the text starts that no piece has yet
	for at := shared; at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		last := &delta[len(delta)-1]
		if from, known := starts[line]; known && line != "" {
			if at == newFrom+1 && from == last.To+1 {
				last.To = from + len(line) // it follows on in both texts
			} else {
				last.New = text[newFrom:at]
				delta = append(delta, Piece{From: from, To: from + len(line)})
			}
			newFrom = at + len(line)
		}
		at += len(line) + 1
	}
	delta[len(delta)-1].New = text[newFrom:]
	return delta
}

// sharedLines is the length of the whole lines with which both texts start.
func sharedLines(a, b string) int {
	if strings.HasPrefix(b, a) {
		return len(a)
	}
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return strings.LastIndexByte(a[:n], '\n') + 1
}

var errWrongBase = errors.New("a text refers to lines that the one before it lacks")

// Apply returns the text that d was made from. If that is base unchanged, the two share their memory.
func (d Delta) Apply(base string) (string, error) {
	var pieces []string
	for _, p := range d {
		if p.From < 0 || p.From > p.To || p.To > len(base) {
			return "", errWrongBase
		}
		pieces = append(pieces, base[p.From:p.To])
		if p.New != "" {
			pieces = append(pieces, p.New)
		}
	}
	return strings.Join(pieces, ""), nil
}

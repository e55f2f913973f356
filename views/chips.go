package views

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/tokens"
)

// chip is a token, or the few that together make whole characters.
type chip struct {
	text   string
	tokens int
}

const mostChips = 400

// chipsOf returns the first tokens of a piece, and the number that it leaves out.
func chipsOf(piece memory.Piece, enc tokens.Encoding) (chips []chip, more int) {
	var next chip
	more = piece.Tokens - piece.Overhead
	for token := range enc.Split(piece.Text) {
		next.text += token
		next.tokens++
		if utf8.ValidString(next.text) {
			if len(chips) == mostChips {
				return chips, more
			}
			next.text = strings.ReplaceAll(next.text, "\n", "↵")
			chips = append(chips, next)
			more -= next.tokens
			next = chip{}
		}
	}
	return chips, 0
}

func overheadLabel(piece memory.Piece) string {
	what := string(piece.Opens)
	if what == "" {
		what = "framing"
	}
	return what + " +" + strconv.Itoa(piece.Overhead)
}

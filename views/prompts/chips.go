package prompts

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/text/tokens"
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
	for token := range tokensOf(piece, enc) {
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

// tokensOf yields the tokens that are counted for a piece. In the chat format, those of a call are its name and its arguments.
func tokensOf(piece memory.Piece, enc tokens.Encoding) iter.Seq[string] {
	texts := []string{piece.Text}
	if piece.Part == memory.PartCalls && piece.Opens != "" {
		texts = []string{piece.Message.Content}
		for _, call := range piece.Message.Calls() {
			texts = append(texts, call.Name, call.Arguments)
		}
	}
	return func(yield func(string) bool) {
		for _, text := range texts {
			for token := range enc.Split(text) {
				if !yield(token) {
					return
				}
			}
		}
	}
}

func overheadLabel(piece memory.Piece) string {
	what := string(piece.Opens)
	if what == "" {
		what = "framing"
	}
	return what + " +" + strconv.Itoa(piece.Overhead)
}

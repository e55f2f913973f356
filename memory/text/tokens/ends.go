package tokens

import "strings"

// Ends returns the first n tokens of a text and the last n, less any part of a character. The text must have more than n.
func (e Encoding) Ends(text string, n int) (head, tail string) {
	starts := e.vocabulary().tokenStarts(text)
	return strings.ToValidUTF8(text[:starts[n]], ""), strings.ToValidUTF8(text[starts[len(starts)-1-n]:], "")
}

// tokenStarts has the offset of each token, and then that of the text's end.
func (e Encoding) tokenStarts(text string) []int32 {
	starts := []int32{0}
	for token := range e.Split(text) {
		starts = append(starts, starts[len(starts)-1]+int32(len(token)))
	}
	return starts
}

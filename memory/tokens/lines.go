package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CountLines equals Count, and is much faster on text whose lines it has met before,
// such as instructions or a summary that changes a line at a time.
func (e Encoding) CountLines(text string) int {
	countLine, total := e.vocabulary().countLine, 0
	for text != "" {
		end := safeBreak(text)
		total += countLine(text[:end])
		text = text[end:]
	}
	return total
}

// safeBreak returns the first offset that no token of any vocabulary can span:
// just after a lone line break that comes before a letter.
func safeBreak(text string) int {
	for from := 0; ; {
		i := strings.IndexByte(text[from:], '\n')
		if i < 0 {
			return len(text)
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+i])
		from += i + 1
		after, _ := utf8.DecodeRuneInString(text[from:])
		if !unicode.IsSpace(before) && unicode.IsLetter(after) {
			return from
		}
	}
}

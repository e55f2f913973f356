package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CountLines equals Count, and is much faster on text whose lines it has met before,
// such as instructions or a summary that changes a line at a time.
func (e Encoding) CountLines(text string) int {
	if len(text) > longText {
		return e.vocabulary().countLongText(text)
	}
	return e.vocabulary().countByLines(text)
}

// longText is the size from which a text is remembered whole too. Long instructions are counted for every request.
const longText = 2 << 10

func (v *vocabulary) countByLines(text string) (total int) {
	for text != "" {
		end := safeBreak(text)
		total += v.countLine(text[:end])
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

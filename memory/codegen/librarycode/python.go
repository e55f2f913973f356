package librarycode

import (
	"strconv"
	"strings"
)

const (
	lineWidth = 88
	indent    = "    "
)

// literal quotes a text. A long one becomes adjacent strings in brackets.
func literal(text string) string {
	if quoted := strconv.Quote(text); len(quoted) <= lineWidth-len("SUMMARY_PROMPT = ") {
		return quoted
	}
	var b strings.Builder
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		for _, line := range wrap(paragraph, lineWidth-len(indent+`""`)) {
			b.WriteString(indent + strconv.Quote(line) + "\n")
		}
	}
	return "(\n" + b.String() + ")"
}

func comment(text string) string { return commentLines("# ", text) }

func bullet(text string) string { return commentLines("# - ", text) }

func commentLines(opening, text string) string {
	lines := wrap(text, lineWidth-len(opening))
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return opening + strings.Join(lines, "\n#   ")
}

// wrap splits text, after a space where it can, into lines that fit the width once they are escaped. Together they are the text.
func wrap(text string, width int) (lines []string) {
	for text != "" {
		end, used := len(text), 0
		for i, r := range text {
			used += len(strconv.Quote(string(r))) - len(`""`)
			if used > width {
				end = i
				break
			}
		}
		if space := strings.LastIndexByte(text[:end], ' '); end < len(text) && space >= 0 {
			end = space + 1
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

// assignCall is a statement at the top level, with a line for each argument if one line would be too long.
func assignCall(variable, function string, arguments []string) string {
	opening := variable + " = " + function + "("
	if line := opening + strings.Join(arguments, ", ") + ")"; len(line) <= lineWidth {
		return line
	}
	return opening + "\n" + indent + strings.Join(arguments, ",\n"+indent) + ",\n)"
}

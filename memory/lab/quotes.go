package lab

import (
	"regexp"
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/text/jsonvalues"
)

// quote is the lines of one argument of a call, some of which it may have copied from an earlier message.
type quote struct {
	lines []string
	// shortestRun is how many lines in a row must have been said before, for them to be taken as copied.
	shortestRun int
}

// oldTextName matches the names that editing tools give to the text which they replace.
var oldTextName = regexp.MustCompile(`(?i)\.(?:old_?(?:str|string|text|content)|search_?(?:block|text))$`)

func isOldText(argument jsonvalues.Value) bool { return oldTextName.MatchString(argument.Path) }

// quotesIn returns the text that each edit replaces. An edit may also be a patch or a script, so other arguments of several lines count too,
// but in those a line or two can recur by chance.
func quotesIn(m *conversation.Message) (quotes []quote) {
	const shortestLine, runInOtherText = 8, 3
	for _, argument := range argumentsOf(m) {
		q := quote{shortestRun: runInOtherText}
		if isOldText(argument) {
			q.shortestRun = 1
		}
		for line := range strings.Lines(argument.Text) {
			if line = strings.TrimSpace(strings.TrimLeft(line, "+-")); len(line) >= shortestLine { // less a patch's marks
				q.lines = append(q.lines, line)
			}
		}
		if len(q.lines) >= q.shortestRun {
			quotes = append(quotes, q)
		}
	}
	return quotes
}

// copied returns the lines that stand in a long enough run of those which were said, each once.
func (q quote) copied(wasSaid func(line string) bool) (lines []string) {
	start, taken := 0, map[string]bool{}
	for end := 0; end <= len(q.lines); end++ {
		if end < len(q.lines) && wasSaid(q.lines[end]) {
			continue
		}
		for i := start; i < end && end-start >= q.shortestRun; i++ {
			if !taken[q.lines[i]] {
				lines, taken[q.lines[i]] = append(lines, q.lines[i]), true
			}
		}
		start = end + 1
	}
	return lines
}

package model

import (
	"regexp"
	"strings"

	"memplay/memory/text/prose"
)

// listNumber matches what numbers a sentence, so that "1. Tea. 2. Tea." is a loop and "It is order 1. It is order 2." is none.
var listNumber = regexp.MustCompile(`(?m)(^|[.!?] )[ \t]*\d+[.)] `)

// isLooping reports whether most of a text's sentences stand earlier in it too. In a text with few, it goes by runs of words.
func isLooping(text string) bool {
	const fewSentences, run = 4, 6
	units := prose.Sentences(listNumber.ReplaceAllString(text, "$1"))
	if words := strings.Fields(text); len(units) < fewSentences {
		units = nil
		for i := 0; i+run <= len(words); i++ {
			units = append(units, strings.Join(words[i:i+run], " "))
		}
	}
	distinct := map[string]bool{}
	for _, unit := range units {
		distinct[strings.TrimSpace(unit)] = true
	}
	return len(units)-len(distinct) > max(2, len(distinct))
}

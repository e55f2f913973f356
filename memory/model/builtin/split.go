package builtin

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"memplay/memory/text/english"
	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

// sentencesOf splits and analyses a text. It is cached, so that neither a turn nor a change of settings parses old text again.
var sentencesOf = memo.Func(6<<20, func(text string) (found []*sentence) {
	for _, whole := range prose.Sentences(list.ReplaceAllStringFunc(text, onOneLine)) {
		for _, clause := range english.Clauses(strings.Join(strings.Fields(whole), " ")) {
			for _, part := range breakUp(clause) {
				found = append(found, analyseCached(part))
			}
		}
	}
	return found
})

// analyseCached saves the work for a sentence that appears again in another text, as those of a note or a summary do.
var analyseCached = memo.Func(4<<20, analyse)

// A list stays with the line that introduces it.
var (
	list   = regexp.MustCompile(`:[ \t]*(?:\n+[ \t]*(?:[-*•]|\d+[.)]) .*)+`)
	bullet = regexp.MustCompile(`\.?[ \t]*\n+[ \t]*(?:[-*•]|\d+[.)]) +`)
)

func onOneLine(list string) string { return ":" + bullet.ReplaceAllString(list, ", ")[2:] }

// longestSentence, in bytes, keeps text without full stops quotable.
const longestSentence = 280

func breakUp(text string) (parts []string) {
	for len(text) > longestSentence {
		end := longestSentence
		for !utf8.RuneStart(text[end]) {
			end--
		}
		for _, pause := range []string{"; ", ", ", "，", " "} {
			if i := strings.LastIndex(text[:end], pause); i > longestSentence/3 {
				end = i + len(pause)
				break
			}
		}
		parts = append(parts, strings.TrimSpace(text[:end]))
		text = text[end:]
	}
	if text != "" {
		parts = append(parts, text)
	}
	return parts
}

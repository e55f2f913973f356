package lab

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/text/prose"
)

// wordsAround is how much of its sentence a question keeps on either side of the gap.
const wordsAround = 8

var (
	emphasis = regexp.MustCompile("\\*+|`+|__+|~~")
	// marksOrCode also matches a word such as ab*cd*ef, whose asterisks belong to the text.
	marksOrCode = regexp.MustCompile(`(\w+(?:\*\w+)+)|` + emphasis.String())
)

func withoutEmphasis(markdown string) string { return marksOrCode.ReplaceAllString(markdown, "$1") }

// fillInQuestion asks for a phrase by leaving it out of its sentence.
func fillInQuestion(sentence, phrase string) string {
	before, after, _ := strings.Cut(prose.PhraseReplacer(phrase, "___")(sentence), "___")
	if words := strings.SplitAfter(before, " "); len(words) > wordsAround+1 {
		before = "…" + strings.Join(words[len(words)-wordsAround-1:], "")
	}
	if words := strings.Split(after, " "); len(words) > wordsAround+1 {
		after = strings.Join(words[:wordsAround+1], " ") + "…"
	}
	return strings.TrimRight(strings.TrimSpace(before+"___"+after), ".!?,;:。！？") + "?"
}

// Selected makes a probe of text that was selected on a page, where Markdown's marks are gone and a word may be cut.
func Selected(m *conversation.Message, selection string) (formats.Probe, error) {
	words := prose.Words(selection)
	if len(words) == 0 || len(words) > 60 {
		return formats.Probe{}, memory.InputError("select from 1 to 60 words to track")
	}
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	source := strings.Join(strings.Fields(m.Content), " ")
	phrase := strings.Join(strings.Fields(selection), " ")
	if !prose.ContainsPhrase(source, phrase) {
		const restOfWord = `[\p{Latin}\p{Cyrillic}\p{Greek}\d]*`
		loosely, err := regexp.Compile(`(?:\d+[.,])*` + restOfWord + strings.Join(words, `[^\pL\pN]*`) + restOfWord + `(?:[.,]\d+)*`)
		if err != nil {
			return formats.Probe{}, memory.InputError("the selection is not text")
		}
		// A phrase with marks in it would be lost to any summary, so it is the longest stretch between them.
		stretches := emphasis.Split(cmp.Or(loosely.FindString(source), phrase), -1)
		phrase = strings.TrimSpace(slices.MaxFunc(stretches, func(a, b string) int { return len(a) - len(b) }))
	}
	sentence := source
	for _, s := range prose.Sentences(m.Content) {
		s = strings.Join(strings.Fields(s), " ")
		if prose.ContainsPhrase(s, phrase) {
			sentence = s
			break
		}
	}
	question := fillInQuestion(withoutEmphasis(sentence), phrase)
	if len(prose.Keywords(strings.ReplaceAll(question, "___", ""))) == 0 {
		question = "What was said about " + strings.Join(prose.Keywords(prose.Excerpt(sentence, 60)), " ") + "?"
	}
	return formats.Probe{Question: question, Expect: []string{phrase}}, nil
}

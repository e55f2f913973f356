package lab

import (
	"encoding/json"
	"regexp"
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

// searchable is a text as phrases are looked for in it: folded, and without Markdown's emphasis or JSON's escapes.
// It is remembered, because every fact is looked for in the same messages, summary and notes.
var searchable = memo.Func(8<<20, func(text string) string { return prose.Fold(withoutEmphasis(withoutEscapes(text))) })

func searchableMessage(m *conversation.Message) string {
	if text := m.Folded(); !strings.ContainsAny(text, "*`~\\") && !strings.Contains(text, "__") {
		return text
	}
	return searchable(m.Readable())
}

var jsonEscapes = regexp.MustCompile(`(?:\\(?:u[0-9a-fA-F]{4}|["\\/nrt]))+`)

// withoutEscapes lets José be found in a tool's result that spells it Jos\u00e9.
func withoutEscapes(text string) string {
	return jsonEscapes.ReplaceAllStringFunc(text, func(escapes string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &plain) // the pattern allows only what JSON does
		return plain
	})
}

// mentions gives each phrase the indexes of the messages that hold it, in order. It reads t once.
func mentions(t conversation.Transcript, phrases []string) map[string][]int {
	if len(phrases) == 0 {
		return nil
	}
	var set prose.PhraseSet
	numbers := make([]int, len(phrases))
	for i, phrase := range phrases {
		numbers[i] = set.Add(searchable(phrase))
	}
	byNumber := map[int][]int{}
	for i, m := range t {
		for number := range set.In(searchableMessage(m)) {
			if found := byNumber[number]; len(found) == 0 || found[len(found)-1] != i {
				byNumber[number] = append(found, i)
			}
		}
	}
	byPhrase := make(map[string][]int, len(phrases))
	for i, phrase := range phrases {
		byPhrase[phrase] = byNumber[numbers[i]]
	}
	return byPhrase
}

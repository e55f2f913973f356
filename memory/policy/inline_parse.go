package policy

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"memplay/memory/text/jsonvalues"
)

// valueUnder matches a string value under one of the keys, in either kind of quotes. The string ends at a quote that is followed
// by another key or the object's end, so that one which the model forgot to escape does not end it.
// The second group is empty while the string is still open.
func valueUnder(keys string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)[{,\n]\s*["']?(?:` + keys + `)["']?\s*:\s*["']((?s:\\.|[^\\])*?)` +
		`(?:(["']\s*(?:(?:,\s*|\n\s*)(?:"[\w -]+"|'\w+'|summary|answer)\s*:|,?\s*\}))|"?[\s,]*(?:"\w*"?\s*)?\\?$)`)
}

var (
	answerField  = valueUnder("answer|reply|response")
	summaryField = valueUnder("(?:new|updated)?[ _]?summary")
	numberField  = regexp.MustCompile(`(?i)"answer"\s*:\s*(-?\d[\d.]*|true|false)`)
	opensJSON    = regexp.MustCompile("^(?:`{1,3}(?:j|js|jso|json)?\\s*)?(?:\\{|$)")
)

// readInline takes the answer and the summary from a reply that may be fenced, unfinished, or hold
// raw line breaks. With no answer in it, the whole text is the answer. A summary counts only if it is complete.
func readInline(text string) (answer, summary string) {
	var clean struct{ Answer, Summary string }
	if _, object, ok := strings.Cut(text, "{"); ok {
		err := json.NewDecoder(strings.NewReader("{" + object)).Decode(&clean)
		if err == nil && strings.TrimSpace(clean.Answer) != "" && strings.ContainsFunc(clean.Summary, unicode.IsLetter) {
			return strings.TrimSpace(clean.Answer), strings.TrimSpace(clean.Summary)
		}
	}
	if match := summaryField.FindStringSubmatch(text); match != nil && match[2] != "" && strings.ContainsFunc(match[1], unicode.IsLetter) {
		summary = jsonvalues.Unescape(match[1])
	}
	if match := answerField.FindStringSubmatch(text); match != nil {
		answer = jsonvalues.Unescape(match[1])
	} else if match := numberField.FindStringSubmatch(text); match != nil {
		answer = match[1]
	} else if at := summaryField.FindStringIndex(text); at != nil && text[at[0]] == '{' {
		answer = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text[:at[0]]), "```json")) // it stands before the object
	}
	if answer == "" {
		return text, ""
	}
	return answer, summary
}

// inlineSoFar is the answer in a reply that is still arriving.
func inlineSoFar(text string) string {
	if answer, _ := readInline(text); answer != text || !opensJSON.MatchString(text) {
		return answer
	}
	return ""
}

package builtin

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memplay/memory/conversation"
	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

// toolLabel starts a line of a summary that tells of a call or a result.
const toolLabel = "Tool: "

// mostValuesRead bounds how much of one result the model reads.
const mostValuesRead = 200

// keyedValue is a text or a number in JSON, with the key under which it stands.
type keyedValue struct{ key, value string }

// valuesIn lists the first values of a JSON text. It lists none for other text.
func valuesIn(text string) (values []keyedValue) {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	decoder, key := json.NewDecoder(strings.NewReader(text)), ""
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil && len(values) < mostValuesRead; token, err = decoder.Token() {
		isKey := strings.HasPrefix(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n"), ":")
		switch value := token.(type) {
		case string:
			if isKey {
				key = value
			} else {
				values = append(values, keyedValue{key: key, value: value})
			}
		case json.Number:
			values = append(values, keyedValue{key: key, value: string(value)})
		}
	}
	return values
}

// resultAsSentences writes a JSON result as a line for each value, which word matching can read. Other results stay as they are.
func resultAsSentences(result *conversation.Message) string {
	var lines []string
	for _, v := range valuesIn(result.Content) {
		lines = append(lines, "The "+strings.ReplaceAll(v.key, "_", " ")+" is "+v.value+".")
	}
	if lines == nil {
		return result.Content
	}
	return strings.Join(lines, "\n")
}

// mostIdentifiers is how many values of one result a summary keeps.
const mostIdentifiers = 6

// toolLines gives the lines of a summary for a message: its calls, or the first values of a result that look like identifiers.
func toolLines(m *conversation.Message) (lines []string) {
	for _, call := range m.Calls() {
		lines = append(lines, toolLabel+"called "+call.Name+" with "+prose.Excerpt(call.Arguments, 120))
	}
	if m.Role != conversation.Tool {
		return lines
	}
	if found := identifiersIn(m.Content); found != "" {
		return []string{toolLabel + m.ToolName + " returned " + found}
	}
	return nil
}

// identifiersIn is remembered, because a sweep summarises the same result under many settings.
var identifiersIn = memo.Func(2<<20, listIdentifiers)

func listIdentifiers(result string) string {
	keys := map[string]bool{}
	for _, match := range jsonKey.FindAllStringSubmatch(result, -1) {
		keys[match[1]] = true
	}
	var found []string
	isPart := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for word := range strings.FieldsFuncSeq(result, func(r rune) bool { return !isPart(r) }) {
		if len(found) < mostIdentifiers && looksLikeIdentifier(word) && !slices.Contains(found, word) && !keys[word] {
			found = append(found, word)
		}
	}
	return strings.Join(found, ", ")
}

func looksLikeIdentifier(word string) bool {
	return len(word) >= 5 && len(word) <= 40 && strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}

var jsonKey = regexp.MustCompile(`"([\pL\p{Nd}_-]+)":`)

// toolLineWorth puts such a line between the user's small facts and their important ones.
const toolLineWorth = 3

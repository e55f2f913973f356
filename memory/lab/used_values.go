package lab

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memplay/memory/conversation"
	"memplay/memory/text/jsonvalues"
	"memplay/memory/text/prose"
)

// usedValue is something in an assistant's message that it may have taken from the conversation.
type usedValue struct {
	text string
	// parts are inside a longer argument or path, and count if nobody said the whole.
	parts   []usedValue
	inReply bool
}

// valuesUsedBy has the values of a message's calls, and then those of its text.
func valuesUsedBy(m *conversation.Message) (values []usedValue) {
	for _, argument := range argumentsOf(m) {
		if isOldText(argument) {
			continue // quotesIn has it
		}
		value := usedValue{parts: namedIn(argument.Text)}
		if isSpecific(argument.Text) {
			value.text = argument.Text
		}
		values = append(values, value)
	}
	for _, text := range append(CodesIn(m.Content), namesIn(m.Content)...) {
		values = append(values, usedValue{text: text, inReply: true})
	}
	return values
}

func argumentsOf(m *conversation.Message) (arguments []jsonvalues.Value) {
	for _, call := range m.Calls() {
		arguments = append(arguments, jsonvalues.Of(call.Arguments)...)
	}
	return arguments
}

// texts has its own, and those of all its parts.
func (v usedValue) texts() []string {
	texts := []string{v.text}
	for _, part := range v.parts {
		texts = append(texts, part.texts()...)
	}
	return texts
}

var (
	// pathLike matches a file's name with any folders before it.
	pathLike = regexp.MustCompile(`(?:[\w.~-]*/)*([\w-]{2,}(?:\.[\w-]+)*\.[A-Za-z][A-Za-z0-9]{0,4})\b|[\w.~-]*(?:/[\w.-]+){2,}`)
	// symbolLike matches a name in a program that is made of several words.
	symbolLike = regexp.MustCompile(`\b\w*(?:[A-Za-z]_[A-Za-z]|[a-z][A-Z])\w*`)
)

// namedIn finds the codes in an argument, and the paths and symbols in its first line. Later lines are text that the call writes.
func namedIn(argument string) (values []usedValue) {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(argument), "\n")
	for _, path := range pathLike.FindAllStringSubmatch(firstLine, -1) {
		values = append(values, usedValue{text: path[0], parts: []usedValue{{text: path[1]}}})
	}
	rest := pathLike.ReplaceAllString(firstLine, " ")
	symbols := slices.DeleteFunc(symbolLike.FindAllString(rest, -1), func(symbol string) bool { return len(symbol) < shortestSymbol })
	for _, text := range append(CodesIn(argument), symbols...) {
		values = append(values, usedValue{text: text})
	}
	return values
}

const (
	shortestCode = 5
	// shortestArgumentCode is shorter, because a call uses a number as it is, and a reply may have it by chance.
	shortestArgumentCode = 4
	shortestName         = 3
	shortestSymbol       = 6
)

// isSpecific tells an argument that could not be guessed, such as an id, an address or a name, from a word such as "economy".
// A short code such as JFK or EUR is left out, because a model knows it from "New York" or "euros".
func isSpecific(argument string) bool {
	length := utf8.RuneCountInString(strings.TrimSpace(argument))
	hasCapitalOrNoCase := strings.ContainsFunc(argument, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) })
	if isInCapitals := strings.ContainsFunc(argument, unicode.IsUpper) && !strings.ContainsFunc(argument, unicode.IsLower); isInCapitals {
		return length >= shortestCode
	}
	isCode := strings.ContainsFunc(argument, unicode.IsDigit) || strings.ContainsAny(argument, "@/_")
	return length >= shortestArgumentCode && isCode || length >= shortestName && hasCapitalOrNoCase
}

// wordWithMarks matches a word with the marks that ids, amounts and addresses have inside them.
var wordWithMarks = regexp.MustCompile(`[A-Za-z0-9]+(?:(?:[-_.@/+]|\b[,:]\d)[A-Za-z0-9]*)*`)

// CodesIn finds ids, amounts, dates and e-mail addresses. A shorter number, such as a year, is too likely to recur by chance.
func CodesIn(text string) (codes []string) {
	if !strings.ContainsAny(text, "0123456789@") {
		return nil
	}
	for _, word := range wordWithMarks.FindAllString(text, -1) {
		word = strings.TrimRight(word, "-_.@/+")
		if len(word) >= shortestCode && strings.ContainsAny(word, "0123456789@") {
			codes = append(codes, word)
		}
	}
	return codes
}

// capitalsInSentence matches words with capitals that follow one in lower case, and any colon after them. A day may stand beside them.
var capitalsInSentence = regexp.MustCompile(`(?:^|\PL)\p{Ll}+,? \**((?:\d\d? )?\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*)([*]*:| ID\b|[\pL\pN]?)`)

// namesIn finds the names in a reply. It passes over the first word of a sentence, and a label such as "Total Price:".
func namesIn(text string) (names []string) {
	for _, match := range capitalsInSentence.FindAllStringSubmatch(text, -1) {
		if name, after := match[1], match[2]; after == "" && !prose.IsFunctionWord(strings.ToLower(name)) {
			names = append(names, name)
		}
	}
	return names
}

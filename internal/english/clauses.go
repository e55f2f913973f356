package english

import (
	"slices"
	"strings"
)

// Clauses splits what a sentence splitter leaves whole: sentences that start in lower case,
// and a statement that runs on into a question or out of one.
func Clauses(text string) (clauses []string) {
	list, spans := readWords(text)
	add := func(from, to int) {
		start, end := 0, len(text)
		if from > 0 {
			start = spans[from].start
		}
		if to < len(spans) {
			end = spans[to].start
		}
		clauses = append(clauses, strings.TrimRight(text[start:end], " ,;-–—"))
	}
	gapBefore := func(i int) string { return text[spans[i-1].end:spans[i].start] }

	from := 0
	for i := 1; i <= len(list); i++ {
		if i < len(list) && !endsSentence(list[i-1], gapBefore(i)) {
			continue
		}
		ending := text[spans[i-1].end:]
		if i < len(list) {
			ending = gapBefore(i)
		}
		commaBefore := func(j int) bool { return strings.Contains(gapBefore(from+j), ",") }
		if turn := turningPoint(list[from:i], ending, commaBefore); turn > 0 {
			add(from, from+turn)
			from += turn
		}
		add(from, i)
		from = i
	}
	if clauses == nil {
		return []string{text}
	}
	return clauses
}

func endsSentence(word, gap string) bool {
	marks := strings.TrimSuffix(gap, " ")
	if marks == "." && (abbreviation.Has(word) || len(word) == 1) {
		return false
	}
	return marks != gap && marks != "" && strings.Trim(marks, ".!?") == "" && marks != "..."
}

// turningPoint returns the index of the word at which a statement turns into a question, or a question into a statement.
// It is 0 if there is none. ending is what follows the last word.
func turningPoint(sentence wordList, ending string, commaBefore func(int) bool) int {
	rest := withoutOpeners(sentence)
	start := len(sentence) - len(rest)
	if endsAsStatement.MatchString(ending) && !isInverted(rest) || rest.at(0) == "if" {
		return 0
	}
	for i := start + 2; i < len(sentence)-1; i++ {
		joined := takesClause.Has(sentence[i-1]) && !commaBefore(i) || Conjunction.Has(sentence[i-1]) && isInverted(rest)
		switch {
		case joined && sentence[i-1] != "so" && sentence[i-1] != "but" && sentence[i-1] != "and":
		case startsQuestion(sentence[i:], ending) && !isBareSubject(sentence[i-1]) && !slices.ContainsFunc(sentence[max(start, i-4):i], wh.Has):
			if !Asks(strings.Join(sentence[:i], " ")) {
				return i
			}
		case isInverted(rest) && !joined && startsStatement(sentence[i:]) && (commaBefore(i) || endsGreeting(sentence[i-1])):
			return i
		}
	}
	return 0
}

func startsQuestion(list wordList, ending string) bool {
	switch list[0] {
	case "who", "which", "who's":
		// "Anna, who is my boss" is no question.
		return isInverted(list) && (strings.Contains(ending, "?") || list[0] == "who's" || slices.ContainsFunc(list, isBareSubject))
	case "any":
		return strings.Contains(ending, "?") || slices.ContainsFunc([]string{"tips", "ideas", "advice", "suggestions"}, func(w string) bool { return slices.Contains(list, w) })
	case "is", "was", "had", "have":
		// "The thing is I moved" is no question either.
		return isInverted(list) && list[1] == "you"
	}
	return isInverted(list)
}

func startsStatement(list wordList) bool {
	return Speaker.Has(list[0]) && subject.Has(list[0]) || list[0] == "my" && len(list) > 3
}

// endsGreeting accepts the last word of "how are you", "how's it going" and "what's up".
func endsGreeting(word string) bool { return word == "you" || word == "going" || word == "up" }

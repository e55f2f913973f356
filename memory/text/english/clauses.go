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
	// The search is bounded because each word tried means reading the words before it again, and nobody types a longer clause.
	const longestClause = 60
	opensAsQuestion := isInverted(rest)
	for i := start + 2; i < min(len(sentence)-1, longestClause); i++ {
		before := sentence[i-1]
		// In "tell me what do i owe" and "is it red and do i like it" the next words belong to the same clause.
		continues := takesClause.Has(before) && !commaBefore(i) || Conjunction.Has(before) && opensAsQuestion
		mayTurn := !continues || before == "so" || before == "but" || before == "and"
		insideQuestion := isBareSubject(before) || slices.ContainsFunc(sentence[max(start, i-4):i], wh.Has)
		switch {
		case mayTurn && !insideQuestion && startsQuestion(sentence[i:], ending, commaBefore(i)):
			if !Asks(strings.Join(sentence[:i], " ")) {
				return i
			}
		case opensAsQuestion && !continues && startsStatement(sentence[i:]) && (commaBefore(i) || endsGreeting(before)):
			return i
		}
	}
	return 0
}

func startsQuestion(list wordList, ending string, afterComma bool) bool {
	marked := strings.Contains(ending, "?")
	switch list[0] {
	case "who", "which", "who's":
		// "Anna, who is my boss" is no question.
		return isInverted(list) && (marked || list[0] == "who's" || slices.ContainsFunc(list, isBareSubject))
	case "any":
		return marked || slices.ContainsFunc(list, advice.Has)
	case "is", "was", "had", "have":
		// "My plan is you drive" is no question either.
		return isInverted(list) && list[1] == "you" && (marked || afterComma)
	}
	return isInverted(list)
}

func startsStatement(list wordList) bool {
	return Speaker.Has(list[0]) && subject.Has(list[0]) || list[0] == "my" && len(list) > 3
}

// endsGreeting accepts the last word of "how are you", "how's it going" and "what's up".
func endsGreeting(word string) bool { return word == "you" || word == "going" || word == "up" }

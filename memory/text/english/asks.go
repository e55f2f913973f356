package english

import (
	"regexp"
	"slices"
	"strings"
)

var (
	endsAsQuestion  = regexp.MustCompile(`[?？؟][^\pL\pN]*$|什么|哪|谁|吗`)
	endsAsStatement = regexp.MustCompile(`[.!][^\pL\pN]*$`)

	// These match a sentence's words, joined by spaces, from after any openers.
	tellsByAsking = regexp.MustCompile(
		`^(?:(?:can|could|would|will) you (?:please )?(?:book|add|note|keep|put|make|set|schedule|order|reserve|change|move)\b|` +
			`(?:did i (?:mention|tell you|say)|have i (?:mentioned|told you)|did you know|(?:can|would) you believe|(?:can|could|` +
			`will) you remember|guess what) ` +
			`(?:that |this |(?:i|i'm|i've|we|we're) |my .*\b(?:is|are|was|has) \w))`,
	)
	asksByTelling = regexp.MustCompile(
		`^(?:(?:tell|remind|give|show) me (?:wh|how|my|our|about|of|the|every|if|again|\S+'s)|name (?:an?|the) |list (?:my|all|every)|` +
			`summari[sz]e\b|recap\b|(?:you )?(?:remember|recall|know) (?:wh|how|if|me$|my \S+(?: \S+)?$)|` +
			`i (?:\S+ )?(?:forgot|forget|forgotten|wonder|wondering|remember) (?:wh|how|if))`,
	)
)

// Asks reports whether a sentence is a question, with or without a question mark.
// "Can you book a table for 8?" and "did i mention i'm vegan" are not, since they state a fact.
func Asks(sentence string) bool {
	all, _ := readWords(sentence)
	list := withoutOpeners(all)
	joined := strings.Join(list, " ")
	switch {
	case tellsByAsking.MatchString(joined):
		return false
	case endsAsQuestion.MatchString(sentence), asksByTelling.MatchString(joined), isInverted(list):
		return true
	case endsAsStatement.MatchString(sentence) || len(list) == 0:
		return false
	}
	asksForAny := list[0] == "any" && len(list) <= 5
	namesAnother := all[0] == "and" && len(list) <= 2 && (IsName(list[len(list)-1]) || attribute.Has(list[len(list)-1]))
	return opensWithQuestionWord(list) || opensWithQuestionVerb(list) || isBareRequest(list) || namesAnother || asksForAny
}

func withoutOpeners(list wordList) wordList {
	for len(list) > 0 && opener.Has(list[0]) {
		list = list[1:]
	}
	return list
}

// isInverted reports whether the words start with a verb before its subject, as "where do i", "what's my" and "am i" do.
func isInverted(list wordList) bool {
	opensNoun := func(word string) bool { return determiner.Has(word) || word == "it" }
	first := list.at(0)
	if !wh.Has(first) {
		return Auxiliary.Has(first) && isBareSubject(list.at(1)) && !strings.HasSuffix(first, "n't") && len(list) > 2
	}
	if strings.Contains(first, "'") {
		return isBareSubject(list.at(1)) || opensNoun(list.at(1))
	}
	const longestLead = 4 // as in "what kind of car do i"
	for i := 1; i <= longestLead && !subject.Has(list.at(i)) && !opensNoun(list.at(i)); i++ {
		if Auxiliary.Has(list.at(i)) {
			return isBareSubject(list.at(i+1)) || i == 1 && opensNoun(list.at(i+1))
		}
	}
	return false
}

func isBareSubject(word string) bool { return subject.Has(word) && !strings.Contains(word, "'") }

// opensWithQuestionWord tells "where i live" and "who cuts my hair" from "when i was ten we moved" and "what a day".
func opensWithQuestionWord(list wordList) bool {
	const longestFragment = 5
	first, second := list[0], list.at(1)
	switch {
	case !wh.Has(first), second == "a" && first == "what", first == "which" && (second == "means" || list.at(2) == "why"):
		return false
	case strings.Contains(first, "'") || Auxiliary.Has(second):
		return true
	case first == "when" || subject.Has(second):
		return len(list) <= longestFragment && !slices.ContainsFunc(list[min(2, len(list)):], subject.Has) && !slices.Contains(list, "was")
	}
	return true
}

// opensWithQuestionVerb tells "did my sister call" and "is anna vegan" from "did my degree at york" and "am a nurse".
func opensWithQuestionVerb(list wordList) bool {
	second, third := list.at(1), list.at(2)
	namesSubject := determiner.Has(second) || IsName(second) || second == "it" || second == "there"
	switch list[0] {
	case "is", "does":
		return len(list) > 2
	case "are", "was", "were", "has", "can", "will", "should", "would", "could":
		return namesSubject
	case "do", "did", "have":
		isPerson := IsName(second) || IsPerson(Stem(third)) && list[0] != "have" && !strings.HasSuffix(third, "s")
		return namesSubject && (isPerson || bareVerb.Has(list.at(3)) || bareVerb.Has(list.at(4)) && list.at(3) != "to")
	}
	return false
}

// isBareRequest accepts "my name is what", "my locker code again" and "capital of peru".
func isBareRequest(list wordList) bool {
	last := len(list) - 1
	nudged := list[last] == "again" || list[last] == "please"
	if nudged {
		last--
	}
	if wh.Has(list.at(last)) {
		before := list.at(last - 1)
		return before == "is" || before == "to" || before == "was" || !takesClause.Has(before)
	}
	if list[0] == "the" {
		list = list[1:]
	}
	isVerb := func(word string) bool {
		return Auxiliary.Has(word) || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
	}
	short := len(list) <= 4 && !slices.ContainsFunc(list, isVerb)
	return short && (nudged && list.at(0) == "my" || attribute.Has(list.at(0)) && list.at(1) == "of")
}

// DropsSubject reports whether a sentence starts with a verb and leaves out "I", as "been living in Glasgow" does.
// In a sentence that ends with a full stop, that is more likely an order.
func DropsSubject(sentence string) bool {
	all, _ := readWords(sentence)
	list := withoutOpeners(all)
	first := list.at(0)
	isVerb := pastVerb.Has(first) || len(first) > 4 && (strings.HasSuffix(first, "ed") || strings.HasSuffix(first, "ing"))
	return isVerb && !Auxiliary.Has(list.at(1)) && (first == "been" || !endsAsStatement.MatchString(sentence))
}

var aboutThePast = regexp.MustCompile(`\b(?:did|was|were|used to|before|previous(?:ly)?|former|(?:my|our|the) (?:old|last|first)|original(?:ly)?|ago|still|ever)\b`)

// LooksBack reports whether a question may be about how things were, and not only about how they are.
func LooksBack(question string) bool { return aboutThePast.MatchString(Spelt(question)) }

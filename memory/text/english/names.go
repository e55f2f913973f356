package english

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
	"memplay/memory/text/tokens"
)

// usage says how a word is usually written.
type usage int

const (
	unknownWord usage = iota
	lowerCase
	eitherCase
	capitalised
)

// usageOf infers a word's usage from a tokeniser's vocabulary, which is ordered by frequency: " Paris" comes long before " paris".
var usageOf = memo.Func(1<<20, func(word string) usage {
	lower, hasLower := tokens.O200K.Rank(" " + word)
	capital, hasCapital := tokens.O200K.Rank(" " + Capitalise(word))
	switch {
	case !hasLower && !hasCapital:
		return unknownWord
	case !hasCapital || hasLower && 2*capital > 3*lower || lower == capital:
		return lowerCase
	case !hasLower || 2*lower > 5*capital:
		return capitalised
	}
	return eitherCase
})

// IsListed reports whether the table relates a stem to any other.
func IsListed(stem string) bool { return words().listed[stem] }

// IsKnown reports whether a stem is in the table, or is common enough to be one token.
func IsKnown(stem string) bool { return IsListed(stem) || usageOf(stem) != unknownWord }

// Capitalise gives a word a capital letter.
func Capitalise(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// IsCapitalised reports whether text starts with a capital letter.
func IsCapitalised(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// IsName reports whether a word in lower case is a name wherever it stands.
func IsName(word string) bool {
	word = strings.TrimSuffix(word, "'s")
	if givenName.Has(word) {
		return true
	}
	return len(word) > 2 && mayName(word) && !IsListed(Stem(word)) && usageOf(word) == capitalised
}

// IsGivenName reports whether the table lists a word in lower case as a given name.
func IsGivenName(word string) bool { return givenName.Has(word) || mayBeName.Has(word) }

func mayName(word string) bool {
	const longest = 24
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	return len(word) <= longest && !strings.ContainsFunc(word, notLetter) && Capitalise(word) != word &&
		!prose.IsFunctionWord(word) && !Filler.Has(word) && !NumberWord.Has(word)
}

var inflected = regexp.MustCompile(`..(?:ed|ing|ly|ish|ous|less|ful|ic|ist|[^aeiou]s)$`)

// PassesForName is a looser test than IsName, for a position where a name is likely, as after "my sister".
func PassesForName(word string) bool {
	if mayBeName.Has(word) && !Auxiliary.Has(word) {
		return true
	}
	return mayName(word) && !IsListed(Stem(word)) && usageOf(word) != lowerCase && !inflected.MatchString(word)
}

// isBarePossessive accepts the "annas" of "annas birthday".
func isBarePossessive(sentence wordList, i int) bool {
	owner, endsInS := strings.CutSuffix(sentence[i], "s")
	next := sentence.at(i + 1)
	return endsInS && IsName(owner) && !IsName(sentence[i]) && usageOf(sentence[i]) != lowerCase &&
		next != "" && !prose.IsFunctionWord(next)
}

// introduction matches a sentence without its openers and fillers, in which _ stands for the speaker's name.
var introduction = regexp.MustCompile(
	`\b(?:i'm|i am|am)(?: called)? _|\bcalls? me _|^(?:it's|its|this is) _(?: here)?$|^(?:the )?name(?:s|'s| is) _|^_ (?:here|` +
		`speaking|is my name)\b`,
)

// IntroducesSelf reports whether word i of a sentence in lower case stands where people give their own name.
func IntroducesSelf(sentence []string, i int) bool {
	const reach = 5
	around := slices.Concat(withoutOpeners(sentence[max(0, i-reach):i]), wordList{"_"}, sentence[i+1:min(len(sentence), i+reach)])
	return introduction.MatchString(strings.Join(slices.DeleteFunc(around, Filler.Has), " "))
}

// isNameAt decides on word i of a sentence in lower case, by the word itself and by those around it.
func isNameAt(sentence wordList, i int) bool {
	word, before, twoBefore := sentence.at(i), sentence.at(i-1), sentence.at(i-2)
	isPerson := func(word string) bool { return word != "" && IsPerson(Stem(word)) }
	switch {
	case IsName(word):
		return true
	case (PassesForName(word) || sentence.at(i+3) == "name" && mayName(word)) && IntroducesSelf(sentence, i):
		return true
	case Naming.Has(before) && !subject.Has(twoBefore) || before == "called" && twoBefore == "i'm",
		before == "is" && twoBefore == "name", before == "names" && twoBefore == "my", before == "me" && Stem(twoBefore) == "call":
		return mayName(word) || mayBeName.Has(word)
	case isPerson(before), before == "is" && isPerson(twoBefore),
		before == "and" && twoBefore == "me", before == "mr", before == "mrs", before == "dr":
		return PassesForName(word)
	case before == "in", before == "from", before == "to" && Stem(twoBefore) == "move":
		return mayName(word) && usageOf(word) == unknownWord && PassesForName(word)
	}
	return i == 0 && sentence.at(1) == "is" && PassesForName(word)
}

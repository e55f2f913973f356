package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"github.com/kljensen/snowball/english"

	"memplay/memory/text/memo"
)

// Words returns the words and numbers of text. In an unspaced script, that is mostly single characters.
func Words(text string) (found []string) {
	for it := words.FromString(text); it.Next(); {
		if first, _ := utf8.DecodeRuneInString(it.Value()); unicode.IsLetter(first) || unicode.IsDigit(first) {
			found = append(found, it.Value())
		}
	}
	return found
}

// Keywords returns the words of text that carry its meaning, as they are written.
func Keywords(text string) []string {
	all := Words(strings.ReplaceAll(text, "’", "'"))
	return slices.DeleteFunc(all, func(word string) bool { return IsFunctionWord(strings.ToLower(word)) })
}

// Terms returns the stems of the keywords.
func Terms(text string) []string {
	terms := Keywords(text)
	for i, word := range terms {
		terms[i] = Stem(strings.ToLower(word))
	}
	return terms
}

// IsFunctionWord reports whether a word in lower case says nothing of what a text is about.
func IsFunctionWord(word string) bool {
	if first, _ := utf8.DecodeRuneInString(word); unspaced(first) {
		return unicode.Is(unicode.Hiragana, first) || strings.Contains(unspacedFunctionChars, word)
	}
	_, listed := slices.BinarySearch(functionWords, word)
	return listed || english.IsStopWord(word)
}

// Stem reduces a word in lower case to the form that its relatives share.
func Stem(word string) string {
	if base, ok := irregular[strings.TrimSuffix(word, "'s")]; ok {
		word = base
	}
	return stemOf(word)
}

// stemOf is remembered, because stemming is slow and a conversation has few different words.
var stemOf = memo.Func(1<<20, func(word string) string { return english.Stem(word, true) })

// irregular maps the forms and spellings that a stemmer cannot join.
var irregular = map[string]string{
	"went": "go", "gone": "go", "bought": "buy", "paid": "pay", "flew": "fly", "flown": "fly", "left": "leave",
	"met": "meet", "ate": "eat", "drove": "drive", "took": "take", "got": "get", "made": "make", "chose": "choose",
	"chosen": "choose", "spent": "spend", "saw": "see", "seen": "see", "wrote": "write", "spoke": "speak", "spoken": "speak", "ran": "run",
	"taught": "teach", "grew": "grow", "lost": "lose", "found": "find", "sold": "sell", "gave": "give", "kept": "keep",
	"children": "child", "kid": "child", "kids": "child", "mum": "mother", "mom": "mother", "dad": "father",
	"favorite": "favourite", "fav": "favourite", "color": "colour", "colors": "colour", "neighbor": "neighbour",
	"allergy": "allergic", "allergies": "allergic", "puppy": "dog", "kitten": "cat", "grandma": "grandmother",
	"grandpa": "grandfather", "movie": "film", "movies": "film", "bicycle": "bike", "apartment": "flat", "mail": "email",
	"bday": "birthday", "owner": "own", "codenamed": "called", "nicknamed": "called",
}

var (
	// functionWords add to the stemmer's English list, and cover the commonest of some other languages.
	functionWords = slices.Sorted(
		strings.FieldsSeq(`i'm i've i'd i'll we're we've we'll you're he's she's it's they're that's what's where's when's who's
		how's there's let's don't doesn't didn't can't cannot won't isn't aren't wasn't haven't im ive dont whats u ur
		would could shall may might must also really actually still already ever many much one something anything thing things
		kind type sort way btw please remember recall remind tell told say said mention mentioned know earlier exactly us user human
		el la los las un una de del en es mi mis que qué cuál cómo dónde cuándo quién y yo me por para con soy
		le les une des du est je mon ma mes et où quel quelle quand qui comment suis à
		der die das ein eine ist ich mein meine und wo wie wann wer bin im
		o os um uma meu minha qual onde é eu em il mio mia sono dove è
		я в и на мой моя меня где как что какой когда кто у`),
	)

	unspacedFunctionChars = "我你他她它们的了是在有吗呢吧啊什么哪里儿谁几多少怎样这那个很也都和就还要会请问私何"
)

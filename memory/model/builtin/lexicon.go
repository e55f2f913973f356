package builtin

import (
	"strings"

	"memplay/memory/prose"
)

// wordSet holds stems.
type wordSet map[string]bool

func stems(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[stem(word)] = true
	}
	return set
}

var stem = prose.Stem

// plain holds words as they are written, because stemming would confuse them with content words.
func plain(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	smallTalk = stems(`hi hello hey hola hallo bonjour thanks thank cheers bye goodbye ok okay yes yeah yep sure right great good
		nice cool fine wow oh ah hmm well sounds awesome amazing perfect lovely wonderful glad happy hear help welcome sorry
		morning afternoon evening today going lot noted got understood course problem let else assist news see later haha lol 好 谢`)

	selfWords = plain(`i i'm i've i'd i'll im ive me we we're we've we'll us user human`)

	// pointers open a sentence that leans on the one before it.
	pointers = plain(`he she it they his her its their he's she's it's they're that's that`)

	// others are the people and animals that a fact can be about instead of the speaker.
	others = stems(`sister brother mother father parent wife husband partner girlfriend boyfriend son daughter child baby
		friend boss manager colleague neighbour teacher landlord aunt uncle cousin niece nephew grandmother grandfather roommate
		dog cat pet horse rabbit parrot hamster fish ` + dogs)

	// lightWords matter less than the things that a question names: people vary them freely.
	lightWords = stems(`go get take make leave arrive land start begin end finish need want use keep put buy pay meet see come
		give find stay travel visit plan book choose pick decide happen hold set bring play speak learn drive own wear
		favourite current new usual next best day time date number long big due run address`)

	colours = stems(`red orange yellow green blue purple pink brown black white grey gray teal turquoise violet silver gold navy beige`)

	numberWords = plain(`two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
		eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million dozen twice`)
)

const (
	diets = "eat diet avoid allergic intolerant vegetarian vegan gluten halal kosher"
	dogs  = "beagle labrador retriever poodle terrier spaniel collie bulldog dachshund husky pug corgi greyhound"
)

// kin lists, for a word in a question, the words that an answer might use instead.
var kin = relate(
	"live home reside address based > live home reside address based moved relocated",
	"currency money > currency",
	"population inhabitants > population",
	"speak > speak language",
	"continent > asia europe africa america oceania",
	"teacher > teacher teach",
	"boyfriend girlfriend > boyfriend girlfriend partner dating",
	"earn salary wage > earn salary wage paid",
	"tall height > tall height cm",
	"dog > "+dogs,
	"manager boss > manager boss report",
	"problem issue bug > problem issue bug error fault broken",
	"sales revenue income > sales revenue income turnover",
	"team club > team club support fan",
	"meeting > meeting standup call appointment",
	"job work occupation profession career employer > job work occupation profession career employer employed joined hired",
	"budget spend afford > budget spend afford",
	"cost price pay expensive > cost price pay spend fee",
	"like love enjoy prefer favourite hobby > like love enjoy prefer favourite hobby fan",
	"hate dislike > hate dislike stand",
	"eat diet dietary avoid allergic restriction meat > "+diets,
	"food meal dish > pizza pasta sushi curry rice noodles soup salad cheese chocolate burger steak tacos fruit cake "+diets,
	"drink > tea coffee wine beer juice",
	"trip travel holiday vacation go visit destination fly flight > trip travel holiday vacation go visit destination fly flight land",
	"arrive land > arrive land",
	"stay hotel accommodation > stay hotel hostel guesthouse",
	"pet animal > dog cat horse rabbit parrot hamster fish "+dogs,
	"child > son daughter baby",
	"sibling > sister brother",
	"spouse partner married > wife husband partner married",
	"car vehicle > car drive parked",
	"birthday born > birthday born",
	"deadline due > deadline due",
	"phone mobile > phone mobile reach",
	"study major degree > study major degree",
	"language > speak written",
	"instrument > piano guitar violin cello drums flute trumpet",
	"sport > football soccer tennis basketball swimming running cycling golf",
	"decide choose pick > decide choose pick agreed settled",
)

func relate(rows ...string) map[string]wordSet {
	related := map[string]wordSet{}
	for _, row := range rows {
		asked, said, _ := strings.Cut(row, ">")
		for word := range stems(asked) {
			related[word] = stems(said)
		}
	}
	return related
}

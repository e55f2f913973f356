package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/policy/saved"
	"memplay/memory/text/english"
	"memplay/memory/text/memo"
)

// claim is a part of a message that says one thing. Its slices are shared, and never written to.
type claim struct {
	*sentence
	// spelt is its words in lower case and in their usual spelling.
	spelt string
	// attributes are those of the table that fit, and attribute is the first one's name, or is empty.
	attributes []*attributeRule
	attribute  string
	// subject is whom most of it is about. person is the first one that it speaks of, such as a sister, or is empty.
	subject, person string
	// slot and about are what slotIn and topics give.
	slot   string
	about  []term
	values []value
	cues   changeCues

	isRequest bool
	// isOfThing is true if its subject is a thing or an event.
	isOfThing bool
	// isKept is true if it is worth saving even though it changes nothing.
	isKept bool
}

// claimOf is cached, because each message is compared with the same known facts again.
var claimOf = memo.Func(4<<20, func(text string) claim {
	c := claim{sentence: analyseCached(text), spelt: weAre.ReplaceAllString(english.Spelt(text), "${1}we're ")}
	c.isRequest, c.isOfThing = c.asks || requests.MatchString(c.spelt), startsWithThing(c.spelt)
	for _, a := range attributes {
		if a.fits(c) {
			c.attribute, c.attributes = cmp.Or(c.attribute, a.name), append(c.attributes, a)
		}
	}
	c.slot, c.cues, c.person = slotIn(c.spelt), cuesIn(c.spelt), personIn(c.spelt)
	c.about, c.values, c.subject = c.topics(), c.replaceableValues(), c.whoseItIs()
	return c
})

var (
	// A new clause starts at a pause, or at a conjunction before a subject or a verb of its own.
	clauseBreak = regexp.MustCompile(`(?i)(?:[,;:] | [-–—] )(?:(?:and|but|so) )?| (?:and|but|so|because|cos|as) ` +
		`(i|i['’]?m|i['’]?ve|my|we|we['’]?ve|our|dr|the \w+ \w+ \w+|an? \w+ (?:called|named)|allergic|now|work|live|have|got|am|can['’]?t)\b`)
	sharesSubject = regexp.MustCompile(`(?i)^,? and (?:i|my \w+(?: \w+)?) (?:are|were|both|broke|split)\b`)
	pointsBack    = regexp.MustCompile(`\b(?:it|them|there|he|she|he's|she's|mine)\b`)
	requests      = regexp.MustCompile(`^(?:(?:ok|also|now|and|so|please|just|cool|perfect) )*(?:write|draft|give|gimme|make|help|tell|explain|quiz|suggest|` +
		`recommend|translate|show|find|list|rewrite|tighten|add|scale|convert|redo|adjust|plan|remind|need|any|best|good|cheap\w*|ideas?|do|try)\b`)
	asksOfMemory  = regexp.MustCompile(`^(?:\w+ )?(?:wh\S+|how (?:old|many|much)|remind me|tell me|do you|did i)\b.{0,25}\b(?:my|our|i|we)\b`)
	asksForAdvice = regexp.MustCompile(`^(?:\w+ ){1,4}(?:can|could|should|shall|to) `)
	ownThing      = regexp.MustCompile(`\b(?:(?:my|our) \w|(?:mines?|ours)\b)`)
	ofTheMoment   = regexp.MustCompile(`\b(?:brb|nvm|my bad|(?:hang|hold) on|off to bed|you're|you are|ignore that|never ?mind)\b`)
	// weAre finds "we're" without its apostrophe.
	weAre = regexp.MustCompile(`(^|\b(?:and|so|but|now) )were `)
)

// claimsIn splits a message into clauses, so that one fact can change without the others, and marks those that seem to last.
// A clause that makes no sense alone stays with the one before.
func claimsIn(message string) (claims []claim) {
	for _, s := range sentencesOf(message) {
		for i, text := range clausesIn(s.text) {
			c, last := claimOf(text), len(claims)-1
			switch {
			case len(claims) == mostNotes:
				return claims
			case c.smallTalk && c.attribute != saved.Instruction:
			case last >= 0 && c.belongsWith(claims[last], i > 0):
				claims[last] = c.after(claims[last])
				claims[last].isKept = true
			default:
				c.isKept = c.lasts()
				claims = append(claims, c)
			}
		}
	}
	return claims
}

func clausesIn(text string) (clauses []string) {
	from := 0
	for _, at := range clauseBreak.FindAllStringSubmatchIndex(text, -1) {
		if sharesSubject.MatchString(text[at[0]:]) {
			continue
		}
		if at[0] > from {
			clauses = append(clauses, text[from:at[0]])
		}
		if from = at[1]; at[2] >= 0 {
			from = at[2]
		}
	}
	return append(clauses, text[from:])
}

// longestClaim is in bytes, and bounds only those that are joined.
const longestClaim = 160

func (c claim) after(before claim) claim {
	if strings.ContainsAny(lastRunes(before.text, 1), ".!?") {
		return claimOf(before.text + " " + c.text)
	}
	return claimOf(before.text + ", " + c.text)
}

func (c claim) belongsWith(before claim, inSameSentence bool) bool {
	if before.isKept {
		return c.goesOnFrom(before, inSameSentence)
	}
	return c.lasts() && c.leansOn(before)
}

// goesOnFrom reports whether the clause only adds to one that is kept, having no subject or topic of its own.
func (c claim) goesOnFrom(before claim, inSameSentence bool) bool {
	if c.isRequest || len(before.text)+len(c.text) > longestClaim || ownThing.MatchString(c.spelt) || c.attribute != "" && c.attribute != "age" && len(c.terms) > 1 {
		return false
	}
	isFragment := len(c.terms) <= 2 && c.traits.has(hasDate|hasNumber) || inSameSentence && (c.person == "" || before.isRequest) && len(c.terms) <= 5
	canChangeAlone := len(c.terms) > 2 && slices.ContainsFunc(c.values, value.isFigure) && slices.ContainsFunc(before.values, value.isFigureOrName)
	return !c.firstPerson && (c.needsContext || isFragment && !canChangeAlone)
}

// leansOn reports whether the clause needs one that is not worth keeping by itself, as "we play on Wednesdays" needs "a warm-up for netball".
func (c claim) leansOn(before claim) bool {
	return len(before.text)+len(c.text) <= longestClaim && c.attribute != saved.Instruction && !c.traits.has(givesOwnName) &&
		(pointsBack.MatchString(c.spelt) || c.attribute == "" && len(c.terms) <= 3)
}

// lasts reports whether the clause says something of the speaker's life.
func (c claim) lasts() bool {
	topics := slices.DeleteFunc(slices.Clone(c.terms), func(t term) bool {
		return english.Light.Has(t.stem) || english.SmallTalk.Has(t.stem) || english.IsKind(t.stem, "feeling")
	})
	isParticular := slices.ContainsFunc(c.terms, term.isParticular) || c.traits.has(hasDate)
	switch {
	case c.attribute == saved.Instruction, c.attribute == "name", strings.Contains(c.text, saved.Removed) && !c.isRequest:
		return true
	case len(topics) == 0 && c.slot == "", c.asksToRecall(), ofTheMoment.MatchString(c.spelt) && !c.traits.has(hasValue):
		return false
	case c.isRequest: // it may mention a fact in passing
		return (ownThing.MatchString(c.spelt) || c.person != "" || c.firstPerson && c.traits.has(changes)) && isParticular || c.attribute == "health" || c.attribute == "medication"
	case c.attribute != "", c.slot != "" && isParticular, c.firstPerson && (isParticular || !strings.HasSuffix(c.spelt, " it")):
		return true
	}
	return len(c.terms) > 1 && (c.person != "" || isParticular || c.traits.has(prefers)) || isParticular && c.tellsOfChange()
}

func (c claim) asksToRecall() bool {
	return c.asks && asksOfMemory.MatchString(c.spelt) && !asksForAdvice.MatchString(c.spelt)
}

// isParticular is true for a value, and for a word so rare that it may well be a name.
func (t term) isParticular() bool { return t.value || !english.IsKnown(t.stem) }

func personIn(spelt string) string {
	for word := range strings.FieldsSeq(spelt) {
		if word = strings.TrimSuffix(word, "'s"); english.IsPerson(english.Stem(word)) && !english.IsKind(english.Stem(word), "job") {
			return word
		}
	}
	return ""
}

func (c claim) whoseItIs() string {
	if len(c.terms) == 0 || !c.terms[len(c.terms)-1].ofOther || c.self && c.isOwnSentence() {
		return saved.User
	}
	if c.person != "" {
		if stem := english.Stem(c.person); !strings.HasPrefix(c.person, stem[:len(stem)-1]) { // "mum" and "mom" are one
			return stem
		}
		return c.person
	}
	if len(c.names) > 0 && strings.HasPrefix(c.tidy, c.firstName()) && !c.firstPerson && english.IsName(strings.ToLower(c.firstName())) {
		return strings.ToLower(c.firstName())
	}
	if heOrShe.MatchString(c.spelt) {
		return "someone"
	}
	return saved.User
}

func (c claim) isOwnSentence() bool {
	first, _, _ := strings.Cut(c.spelt, " ")
	return english.Speaker.Has(first)
}

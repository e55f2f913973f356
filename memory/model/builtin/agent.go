package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"memplay/memory"
	"memplay/memory/prose"
)

// searchRole stands as the speaker of what a search found.
const searchRole memory.Role = "search"

const (
	noReferent = "My prompt does not say who or what that refers to, so I cannot search for it."
	notFound   = "The search did not find the answer."
)

var (
	pronoun    = regexp.MustCompile(`(?i)\b(?:their|its|they|them|it|there|he|she|his|her|(?:that|this|the same) (?:country|place|city|one))\b`)
	asksOfSelf = regexp.MustCompile(`(?i)\b(?:i|my|we|our|about me)\b`)
	ellipsis   = regexp.MustCompile(`(?i)^(?:and |what about |how about )+(?:in |of |for )?(?:the )?([\pL ]+)\?$`)
)

// agentStep searches once for a question about the world that the prompt cannot answer, and then answers.
func agentStep(p memory.Prompt) string {
	said := sentencesOf(p.Input.Content)
	i := slices.IndexFunc(said, func(s *sentence) bool { return s.asks && !s.smallTalk && !commands.MatchString(s.text) })
	if i < 0 || asksOfSelf.MatchString(said[i].text) {
		return final("This needs no search.", reply(p))
	}
	if sum, ok := arithmetic(said[i]); ok {
		return final("I can work this out.", sum)
	}

	facts := factsIn(p)
	text, thought := resolve(said[i], facts)
	if text == "" {
		return final(thought, noReferent)
	}
	q := parseQuestion(text)
	if len(p.Steps) > 0 {
		return answerFromSearch(q, p.Steps[len(p.Steps)-1].Observation)
	}
	if known := answer(q, facts, p); known != unknown {
		return final(thought+"My prompt holds the answer.", known)
	}
	return "Thought: " + thought + "My prompt does not hold the answer.\nAction: Search\nAction Input: " + strings.Join(prose.Keywords(text), " ")
}

func final(thought, answer string) string {
	return "Thought: " + strings.TrimSpace(thought) + "\nFinal Answer: " + answer
}

// resolve makes a follow-up stand by itself, from the latest earlier sentence in the prompt that names something.
// The question is empty if it needs one and there is none.
func resolve(s *sentence, facts []fact) (question, thought string) {
	swap := ellipsis.FindStringSubmatch(s.text)
	word := pronoun.FindString(s.text)
	isSwap := swap != nil && len(s.names) > 0
	if !isSwap && (word == "" || len(s.names) > 0) {
		return s.text, ""
	}
	// What the user named outranks what an answer mentioned in passing.
	for _, nameIn := range []func(fact) string{usersName, anyName} {
		for _, f := range slices.Backward(facts) {
			name, source := nameIn(f), ", from "+partNames[f.part]+". "
			switch {
			case f.sentence == s, name == "":
			case !isSwap:
				return pronoun.ReplaceAllLiteralString(s.text, name), "“" + word + "” means " + name + source
			case f.asks && !ellipsis.MatchString(f.text):
				return regexp.MustCompile("(?i)"+regexp.QuoteMeta(name)).ReplaceAllLiteralString(f.text, swap[1]), "This repeats “" + f.text + "”" + source
			}
		}
	}
	if isSwap {
		return s.text, ""
	}
	return "", "Nothing in my prompt says what “" + word + "” means."
}

func anyName(f fact) string {
	if len(f.names) == 0 {
		return ""
	}
	return f.names[len(f.names)-1]
}

func usersName(f fact) string {
	if f.speaker != memory.User {
		return ""
	}
	return cmp.Or(anyName(f), lastWord(f))
}

// lastWord stands for the name in a question that was typed without capitals.
func lastWord(f fact) string {
	words := prose.Keywords(f.text)
	if len(words) == 0 || !f.asks || f.text != strings.ToLower(f.text) || pronoun.MatchString(f.text) {
		return ""
	}
	return cases.Title(language.Und).String(words[len(words)-1])
}

func answerFromSearch(q question, observation string) string {
	var facts []fact
	for line := range strings.Lines(observation) {
		facts = appendText(facts, strings.TrimSpace(line), fact{speaker: searchRole, part: memory.PartSteps})
	}
	if best, ok := bestFit(q, facts); ok {
		return final("The result holds the answer.", best.cite())
	}
	return final("The result does not hold the answer.", notFound)
}

package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// searchRole stands as the speaker of what a search found.
const searchRole memory.Role = "search"

const (
	noReferent = "My prompt does not say who or what that refers to, so I cannot search for it."
	notFound   = "The search did not find the answer."
)

var asksOfSelf = regexp.MustCompile(`(?i)\b(?:my|our|about me|(?:am|do|did|was|have) (?:i|we))\b`)

// agentStep searches once for a question about the world that the user has not answered, and then answers.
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
	if len(p.Steps) > 0 {
		return answerFromSearch(parseQuestion(text), p.Steps[len(p.Steps)-1].Observation)
	}
	// Earlier search results are all alike but for a name, so it is safer to search again.
	told := slices.DeleteFunc(slices.Clone(facts), func(f fact) bool {
		return f.speaker == searchRole || f.speaker == memory.Assistant && f.part == memory.PartSummary
	})
	if !pronoun.MatchString(said[i].text) && !ellipsis.MatchString(said[i].text) {
		if known := answer(parseQuestion(said[i].text), told, p); known != unknown && !strings.HasPrefix(known, unsure) {
			return final("My prompt holds the answer.", known)
		}
	}
	if text == "" {
		return final(thought, noReferent)
	}
	if known, ok := bestFit(parseQuestion(text), told); ok && thought != "" {
		return final(thought+"My prompt holds the answer.", known.cite())
	}
	return "Thought: " + thought + "I need to look this up.\nAction: Search\nAction Input: " + strings.Join(prose.Keywords(text), " ")
}

func final(thought, answer string) string {
	return "Thought: " + strings.TrimSpace(thought) + "\nFinal Answer: " + answer
}

// answerFromSearch uses the passages that have every name in the question. The rest of the question picks the sentence.
func answerFromSearch(q question, observation string) string {
	var facts []fact
	for passage := range strings.Lines(observation) {
		terms := prose.Terms(passage)
		if !slices.ContainsFunc(q.terms, func(t term) bool { return t.value && !slices.Contains(terms, t.stem) }) {
			facts = appendText(facts, strings.TrimSpace(passage), fact{speaker: searchRole, part: memory.PartSteps})
		}
	}
	q.self = false
	if rest := slices.DeleteFunc(slices.Clone(q.terms), func(t term) bool { return t.value }); len(rest) > 0 {
		q.terms = rest
	}
	best, ok := bestFit(q, facts)
	if !ok {
		return final("The result does not hold the answer.", notFound)
	}
	return final("The result holds the answer.", best.cite())
}

package builtin

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
)

// searchRole stands as the speaker of what a search found.
const searchRole conversation.Role = "search"

const (
	noReferent = "I found no name in my prompt for what that refers to, so I cannot search for it."
	notFound   = "My word matching did not find an answer in the search result."
)

var asksOfSelf = regexp.MustCompile(`(?i)\b(?:my|our|about me|(?:am|do|did|was|have) (?:i|we))\b`)

// agentStep searches once for a question about the world that the user has not answered, and then answers.
func agentStep(p memory.Prompt) string {
	said := sentencesOf(p.Input.Content)
	i := slices.IndexFunc(said, func(s *sentence) bool { return isQuestion(s) && !commands.MatchString(s.tidy) })
	if i < 0 || asksOfSelf.MatchString(said[i].tidy) {
		return final("This needs no search.", reply(p))
	}
	asked := said[i]
	if sum, ok := arithmetic(asked); ok {
		return final("I can work this out.", sum)
	}
	if word := heOrShe.FindString(asked.tidy); word != "" && len(asked.names) == 0 {
		return final("“"+word+"” is a person in this conversation, whom a search would not know.", reply(p))
	}

	statements := statementsIn(p)
	text, thought := resolve(asked, statements)
	if len(p.AgentSteps) > 0 {
		return answerFromSearch(parseQuestion(text), p.AgentSteps[len(p.AgentSteps)-1].Observation)
	}
	// Earlier search results are all alike but for a name, so it is safer to search again.
	told := slices.DeleteFunc(slices.Clone(statements), func(st statement) bool {
		return st.speaker == searchRole || st.speaker == conversation.Assistant && st.part == memory.PartSummary
	})
	if !pronoun.MatchString(asked.tidy) && otherSubject(asked) == "" {
		if known := answer(parseQuestion(asked.tidy), told, p); known != unknown && !strings.HasPrefix(known, unsure) {
			return final(foundInPrompt, known)
		}
	}
	if text == "" {
		return final(thought, noReferent)
	}
	if known, how := bestFit(parseQuestion(text), told); how.sure && thought != "" {
		return final(thought+foundInPrompt, known.cite())
	}
	return "Thought: " + thought + "I need to look this up.\nAction: Search\nAction Input: " + strings.Join(prose.Keywords(text), " ")
}

const foundInPrompt = "A sentence of my prompt matches the question."

func final(thought, answer string) string {
	return "Thought: " + strings.TrimSpace(thought) + "\nFinal Answer: " + answer
}

// answerFromSearch uses the passages that have every name in the question. The rest of the question picks the sentence.
func answerFromSearch(q question, observation string) string {
	var statements []statement
	for passage := range strings.Lines(observation) {
		var stems []string
		for _, word := range prose.Keywords(strings.ToLower(passage)) {
			stems = append(stems, english.Stem(word))
		}
		if !slices.ContainsFunc(q.terms, func(t askedTerm) bool { return t.value && !slices.Contains(stems, t.stem) }) {
			statements = appendText(statements, strings.TrimSpace(passage), statement{speaker: searchRole, part: memory.PartSteps})
		}
	}
	q.self = false
	if rest := slices.DeleteFunc(slices.Clone(q.terms), func(t askedTerm) bool { return t.value }); len(rest) > 0 {
		q.terms = rest
	}
	best, how := bestFit(q, statements)
	if !how.sure {
		return final("No sentence of the result matches the question.", notFound)
	}
	return final("A sentence of the result matches the question.", best.cite())
}

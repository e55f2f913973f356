// Package builtin is the offline stand-in for a language model: deterministic rules
// that see only the prompt, and so forget exactly what the strategy forgot.
package builtin

import (
	"context"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Model replies and summarises by rule.
type Model struct{}

const (
	// The model cannot tell what its prompt lacks, only what its matching found.
	unknown  = "My word matching found nothing that fits your question."
	unsure   = "My word matching found nothing that fits well, so I am not sure. This comes closest:"
	torn     = "Two things in my prompt may answer that, so I am not sure. These are both:"
	greeting = "Hello! Tell me some facts, then ask about them later to see what I still have."
	noInput  = "My prompt has no new message in it, so there is nothing to reply to."
	welcome  = "You're welcome."
	unable   = "I am a set of rules, not a language model: I can only quote my prompt and do arithmetic."
)

var acknowledgements = []string{"Noted.", "Got it.", "Understood.", "All right, noted."}

// isStock reports whether text is one of the model's own phrases, which hold no fact.
func isStock(text string) bool {
	return stockSentences()[text]
}

// Stored chats hold these replies, which the model no longer gives.
var formerPhrases = []string{
	"My prompt does not hold the answer, as far as matching words can tell.",
	"I am not sure, but this comes closest.",
	"My prompt does not say who or what that refers to, so I cannot search for it.",
	"The search did not find the answer.",
}

var stockSentences = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	fixed := []string{unknown, unsure, torn, greeting, welcome, unable, noInput, noReferent, notFound}
	for _, phrase := range slices.Concat(fixed, acknowledgements, formerPhrases) {
		for _, sentence := range prose.Sentences(phrase) {
			all[strings.TrimSpace(sentence)] = true
		}
	}
	return all
})

var (
	greets = regexp.MustCompile(
		`(?i)^\W*(?:(?:hi|hiya|yo|hello|hey|hola|hallo|bonjour|good (?:morning|afternoon|evening)|how (?:are|r) (?:you|u))\b|你好)`,
	)
	thanks   = regexp.MustCompile(`(?i)\b(?:thanks|thank you|thx|cheers)\b`)
	commands = regexp.MustCompile(
		`(?i)^(?:please |(?:can|could|would) you (?:please )?)?(?:write|explain|translate|draw|compose|generate|tell me a|give me an?|` +
			`who are you\W*$|what are you\W*$|what can you do|help\W*$)\b`,
	)
)

// Reply answers each question in the new message, or acknowledges it if it holds none.
func (Model) Reply(_ context.Context, p memory.Prompt, progress func(string)) (answer memory.Completion, err error) {
	s, write := p.Memory.Settings, reply
	if s.Agent {
		write = agentStep
	}
	text := noInput
	if p.HoldsInput() {
		text = write(p)
	}
	answer.Text = s.Encoding.Truncate(text, s.MaxReply)
	answer.Truncated = answer.Text != text
	if policy.AsksForSummary(p.Memory) {
		m := p.Memory
		m.Transcript = slices.Clip(m.Transcript).Append(conversation.NewMessage(conversation.User, p.Input.Content), conversation.NewMessage(conversation.Assistant, answer.Text))
		step := m.Step(memory.SummaryStep)
		answer.Text = policy.InlineReply(answer.Text, summarize(m.RequestFor(step, m.NextUpdate(step, len(m.Transcript)))))
	}
	progress(answer.Text)
	return answer, nil
}

// Write has rules for notes on entities and for memories. Whatever else it is asked to write, it answers with a summary.
func (Model) Write(_ context.Context, r memory.WriteRequest) (memory.Completion, error) {
	switch r.Writes.Purpose {
	case policy.ForEntities:
		return memory.Completion{Text: takeNotes(r)}, nil
	case policy.ForSaving:
		return memory.Completion{Text: proposeMemories(r)}, nil
	}
	return memory.Completion{Text: summarize(r)}, nil
}

// mostAnswers keeps the reply to a pasted questionnaire short.
const mostAnswers = 5

func reply(p memory.Prompt) string {
	said := sentencesOf(p.Input.Content)
	var (
		statements []statement
		answers    []string
	)
	for _, s := range said {
		sum, isSum := arithmetic(s)
		switch {
		case len(answers) >= mostAnswers:
		case isSum:
			answers = append(answers, sum)
		case commands.MatchString(s.tidy):
			answers = append(answers, unable)
		case isQuestion(s):
			if statements == nil {
				statements = statementsIn(p)
			}
			for _, q := range s.questions() {
				answers = append(answers, answer(q, statements, p))
			}
		}
	}
	if len(answers) > 0 {
		return strings.Join(slices.Compact(answers), "\n\n")
	}
	return acknowledge(p.Input.Content, said)
}

func acknowledge(text string, said []*sentence) string {
	if !slices.ContainsFunc(said, func(s *sentence) bool { return !s.smallTalk }) {
		switch {
		case greets.MatchString(text):
			return greeting
		case thanks.MatchString(text):
			return welcome
		}
	}
	h := fnv.New32a()
	h.Write([]byte(text))
	return acknowledgements[h.Sum32()%uint32(len(acknowledgements))]
}

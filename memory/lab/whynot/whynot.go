// Package whynot explains a reply: it finds the passages of a conversation that bear on the turn's question,
// and says what had become of each by the time of that turn's prompt.
package whynot

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/model/builtin"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Fate is what had become of a passage.
type Fate int

// The fates. A passage that recall could have brought back is NotRecalled, however it left the window.
const (
	Sent           Fate = iota + 1 // word for word
	AnswerSent                     // a summary or a note has its answer, in other words
	SummarisedAway                 // a summary took it in, and lacks its answer
	Dropped
	NotRecalled
	SaidLater
	Cleared       // it is in a tool's result, which the prompt had as a placeholder or a preview
	NotRemembered // it is in an earlier chat, or only a layer across chats could have sent it
)

// Kept reports whether the prompt had the passage or its answer.
func (f Fate) Kept() bool { return f == Sent || f == AnswerSent }

// Passage is a sentence of the conversation, with its fate.
type Passage struct {
	builtin.Match
	Speaker conversation.Role
	// SaidAt is the turn that has it, or 0 if it stands only in the prompt.
	SaidAt int
	Fate   Fate

	// Part is where the prompt had it, if it was kept.
	Part memory.Part
	// Loss is when it left memory, unless it was kept, cleared or said later.
	Loss Loss
	// NoRoom is true if recall found it and the budget was full. RecalledBefore is true if an earlier turn did recall it.
	NoRoom, RecalledBefore bool
	// UnsentNote names an entity whose note has the answer, and was not in the prompt.
	UnsentNote string
	// AnswerInSummary is true if the summary that was sent has its answer, but none of its other words beside that.
	AnswerInSummary bool
	// Miss says why it was NotRemembered.
	Miss policy.Miss
	// Stale is an older memory that this passage changed, and that the prompt had too, with no sign of that.
	Stale string
	// InReply is true if the reply has the passage's answer.
	InReply bool
}

// Loss is the moment at which memory stopped holding a passage.
type Loss struct {
	Turn int
	// ByChange is true if it was a change of settings or an edit of the summary, after that turn.
	ByChange bool
}

// Report explains one turn.
type Report struct {
	Turn     *memory.Turn
	Passages []Passage // the best first
	// Asks is false if the turn's message does not read as a question.
	Asks bool
}

const mostPassages = 4

// Explain reports on a turn of a history, counted from 1. It calls no model.
func Explain(history []*memory.Turn, number int) Report {
	turn, whole := history[number-1], history[len(history)-1].After.Transcript
	question, reply := turn.Input().Content, len(turn.After.Transcript)-1
	// The reply is what is being explained, so it is no evidence. What came before it says more about it than what came after.
	matches := builtin.Search(whole[:reply], question)
	if len(whole) > reply+1 {
		later := slices.DeleteFunc(builtin.Search(whole, question), func(m builtin.Match) bool {
			return m.Message <= reply ||
				slices.ContainsFunc(matches, func(earlier builtin.Match) bool { return earlier.Sentence == m.Sentence })
		})
		matches = append(matches, later...)
	}
	slices.SortStableFunc(matches, func(a, b builtin.Match) int { return sureFirst(a) - sureFirst(b) })

	report := Report{Turn: turn, Asks: builtin.Asks(question)}
	prompt := turn.Prompt()
	for _, match := range matches[:min(len(matches), mostPassages)] {
		p := Passage{Match: match, Speaker: whole[match.Message].Role, SaidAt: whole[:match.Message].Turns() + 1}
		p.InReply = p.answerIsIn(turn.Reply().Content)
		p.trace(history[:number], prompt, whole[match.Message])
		report.Passages = append(report.Passages, p)
	}

	// Instructions, or a summary or memory that was written by hand, may have an answer that no message gave.
	wasSaid := slices.ContainsFunc(report.Passages, func(p Passage) bool { return p.Sure && p.Fate != SaidLater && p.Miss != policy.Deleted })
	if match, part := builtin.SearchBesideMessages(prompt); !wasSaid && match.Sure {
		p := Passage{Match: match, Fate: Sent, Part: part}
		p.InReply = p.answerIsIn(turn.Reply().Content)
		report.Passages = slices.Insert(report.Passages, 0, p)
	}
	return report
}

func sureFirst(m builtin.Match) int {
	if m.Sure {
		return 0
	}
	return 1
}

// Probe is the fact that follows a passage through memory. It forbids any stale value that was sent beside it.
func (r Report) Probe(p Passage) formats.Probe {
	const longestQuestion = 300
	probe := formats.Probe{Question: prose.Excerpt(r.Turn.Input().Content, longestQuestion), Expect: []string{cmp.Or(p.Answer, p.words())}}
	for _, old := range r.Passages {
		if p.Stale != "" && old.Answer != "" && old.answerIsIn(p.Stale) && !old.answerIsIn(p.Sentence) {
			probe.Forbid = []string{old.Answer}
		}
	}
	return probe
}

// words is the sentence without the mark that ends it, which a note may add.
func (p Passage) words() string { return strings.TrimRight(p.Sentence, ".!。！") }

func (p Passage) isIn(text string) bool {
	return prose.HasPhrase(text, p.words())
}

func (p Passage) answerIsIn(text string) bool {
	return p.Answer != "" && prose.HasPhrase(text, p.Answer) || p.isIn(text)
}

// isRetoldIn reports whether one sentence of text has the passage's answer and, if the passage has other words of substance, one of those.
// So "Ana flies to Paris" does not retell "I was born in Paris".
func (p Passage) isRetoldIn(text string) bool {
	if p.isIn(text) || !p.answerIsIn(text) {
		return p.isIn(text)
	}
	answer := prose.Terms(p.Answer)
	topic := slices.DeleteFunc(prose.Terms(p.Sentence), func(term string) bool { return slices.Contains(answer, term) })
	isTopic := func(term string) bool { return slices.Contains(topic, term) }
	return slices.ContainsFunc(prose.Sentences(text), func(sentence string) bool {
		return p.answerIsIn(sentence) && (len(topic) == 0 || slices.ContainsFunc(prose.Terms(sentence), isTopic))
	})
}

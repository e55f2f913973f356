package whynot

import (
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// trace fills in the fate of a passage of message. The prompt is that of history's last turn.
func (p *Passage) trace(history []*memory.Turn, prompt memory.Prompt, message *conversation.Message) {
	if p.SaidAt > len(history) {
		p.Fate = SaidLater
		return
	}
	p.Fate, p.Part = p.placeIn(prompt, message)
	if p.Fate.Kept() {
		all := policy.Memories(prompt.Memory)
		for _, old := range policy.StaleIn(prompt) {
			if all.Get(old.EndedBy).Source == p.Message {
				p.Stale = old.Text
			}
		}
		return
	}

	if prompt.IsCleared(p.Message) {
		p.Fate = Cleared
		if p.answerIsIn(prompt.AsSent(p.Message).Content) {
			p.Fate, p.Part = AnswerSent, memory.PartCleared
		}
		return
	}
	var afterLoss memory.Memory
	p.Loss, afterLoss = p.loss(history)
	p.UnsentNote = p.noteWithAnswer(prompt.Memory)
	switch miss := policy.WhyNotSent(prompt, p.Message, p.answerIsIn); {
	case miss != "":
		p.Fate, p.Miss = NotRemembered, miss
	case policy.Recallable(prompt.Memory, p.Message):
		p.Fate = NotRecalled
		p.NoRoom = policy.RecallIn(prompt.Lookups) != nil &&
			slices.ContainsFunc(policy.RecallIn(prompt.Lookups).Candidates, func(c memory.Candidate) bool { return c.Turn == p.SaidAt })
		p.RecalledBefore = slices.ContainsFunc(history, func(t *memory.Turn) bool {
			return policy.RecallIn(t.Lookups).Holds(p.Message)
		})
	case afterLoss.Place(p.Message) == memory.Summarized:
		p.Fate, p.AnswerInSummary = SummarisedAway, p.answerIsIn(prompt.Plan.Summary)
	default:
		p.Fate = Dropped
	}
}

// placeIn finds the passage in the prompt. It prefers the message itself, then a quotation, then the answer in other words.
// The fate is 0 if the prompt has none of them.
func (p *Passage) placeIn(prompt memory.Prompt, message *conversation.Message) (fate Fate, part memory.Part) {
	for piece := range prompt.Pieces() {
		isWrittenMemory := piece.Part == memory.PartSummary || policy.LayerOf(piece.Part) != nil && piece.Message == nil
		switch {
		case piece.Message == message:
			return Sent, piece.Part
		case piece.Part == memory.PartInput: // "do i live in leeds" does not say that I do
		case fate != Sent && p.isIn(piece.Text):
			fate, part = Sent, piece.Part
		case fate == 0 && isWrittenMemory && p.isRetoldIn(piece.Text):
			fate, part = AnswerSent, piece.Part
		}
	}
	return fate, part
}

// loss walks back to the last state of memory that held the passage. It also returns the state after that one.
func (p *Passage) loss(history []*memory.Turn) (Loss, memory.Memory) {
	holds := func(m memory.Memory) bool { return m.Place(p.Message).IsSent() || p.isRetoldIn(m.Summary.Text) }
	// Rules cut as a request is made, which may be within the last turn.
	if last := history[len(history)-1]; p.SaidAt == len(history) || holds(last.Before) {
		return Loss{Turn: len(history)}, last.Prompt().Memory
	}
	for number := len(history) - 1; ; number-- {
		turn, next := history[number-1], history[number]
		switch {
		case holds(turn.After):
			return Loss{Turn: number, ByChange: true}, next.Before
		case number == p.SaidAt || holds(turn.Before):
			return Loss{Turn: number}, turn.After
		}
	}
}

func (p *Passage) noteWithAnswer(m memory.Memory) string {
	for _, e := range policy.Entities(m) {
		if p.isRetoldIn(e.Name + ": " + e.Versions[0].Text) {
			return e.Name
		}
	}
	return ""
}

package memory

import "strings"

// CachedTokens estimates how much of p a provider's prompt cache would hold from the prompt before it.
func (p Prompt) CachedTokens(before Prompt) int {
	rule := p.Memory.Settings.CacheRuleOf(p.Memory.Settings.Model)
	if !rule.Takes(min(p.Parts.Total(), before.Parts.Total())) {
		return 0
	}
	shared := p.sharedPrefix(before)
	if !rule.Takes(shared) {
		return 0
	}
	return shared - (shared-rule.Min)%rule.Step
}

// sharedPrefix counts the tokens with which both prompts start. before must be the prompt of the request before.
func (p Prompt) sharedPrefix(before Prompt) (shared int) {
	for i := 0; ; i++ {
		if i == len(p.system) && i == len(before.system) && p.first == before.first {
			return shared + p.sharedMessages(before)
		}
		ours, theirs := p.pieceAt(i), before.pieceAt(i)
		if ours.Opens != theirs.Opens || ours.Text == "" {
			return shared
		}
		if ours.Text != theirs.Text {
			return shared + p.Memory.Settings.Encoding.CountLines(sharedWords(ours.Text, theirs.Text))
		}
		shared += ours.Tokens
	}
}

// sharedMessages counts the messages of before, its input included, as far as the first that only one of the prompts has cleared.
func (p Prompt) sharedMessages(before Prompt) int {
	end := max(len(before.Memory.Transcript), before.inputAt+1)
	for i := max(p.first, min(p.clearBefore, before.clearBefore)); i < min(end, max(p.clearBefore, before.clearBefore)); i++ {
		if p.IsCleared(i) != before.IsCleared(i) {
			end = i
		}
	}
	var shared Parts
	p.addRange(&shared, PartWindow, p.first, min(end, len(p.Memory.Transcript)))
	return shared.Total()
}

// pieceAt counts the pieces up to the input from 0. Beyond them it returns an empty one.
func (p Prompt) pieceAt(i int) Piece {
	switch t, index := p.Memory.Transcript, p.first+i-len(p.system); {
	case i < len(p.system):
		return p.system[i]
	case index < len(t):
		return p.pieceOf(index)
	case index == len(t) && p.inputIsApart():
		return p.messagePiece(PartInput, p.Input)
	}
	return Piece{}
}

// sharedWords returns the common prefix of a and b, without the word in which they start to differ.
func sharedWords(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if n == min(len(a), len(b)) {
		return a[:n]
	}
	return a[:max(0, strings.LastIndexAny(a[:n], " \n"))]
}

package memory

import (
	"strings"

	"memplay/memory/conversation"
)

// addedPieces takes a text that stands for no message. opening is true for the system messages that start the prompt.
func (p *Prompt) addedPieces(stretch conversation.Stretch, opening bool) (pieces []Piece) {
	whole := p.messagePiece(PartAdded, stretch.Text)
	summary := p.Plan.Summary
	before, after, isVerbatim := strings.Cut(whole.Text, summary)
	switch {
	case !stretch.HoldsSummary && !opening:
		return []Piece{whole}
	case !stretch.HoldsSummary:
		whole.Part, whole.Message = PartInstructions, nil
		return []Piece{whole}
	case !opening || !isVerbatim:
		whole.Part, whole.Message = PartSummary, nil
		return []Piece{whole}
	}
	// The summary stands inside the instructions. It takes what is left of the message's tokens, so that the sum stays exact.
	count := p.Memory.Settings.Encoding.CountLines
	middle := Piece{Part: PartSummary, Text: summary, Tokens: whole.Tokens - whole.Overhead - count(before) - count(after)}
	if before != "" {
		pieces = append(pieces, Piece{Part: PartInstructions, Text: before, Tokens: count(before)})
	}
	pieces = append(pieces, middle)
	if after != "" {
		pieces = append(pieces, Piece{Part: PartInstructions, Text: after, Tokens: count(after)})
	}
	pieces[0].Opens, pieces[0].Overhead, pieces[0].Tokens = whole.Opens, whole.Overhead, pieces[0].Tokens+whole.Overhead
	return pieces
}

// contextPieces has what a watched application added to the turn's input. It is no memory, so any other strategy would send it too.
func (p *Prompt) contextPieces() []Piece {
	if p.Input == nil || p.Input.WithContext == nil || p.Plan.IsVerbatim || !p.HoldsInput() {
		return nil
	}
	text := strings.Replace(p.Input.WithContext.Content, p.Input.Content, "", 1)
	piece := Piece{Part: PartAdded, Text: text, Tokens: p.Memory.Settings.Encoding.CountLines(text)}
	return []Piece{piece}
}

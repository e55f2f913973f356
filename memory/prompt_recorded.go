package memory

import "strings"

// recordedPieces returns all of a prompt that an application sent.
func (p Prompt) recordedPieces(sent *SentPrompt) (pieces []Piece) {
	if sent.Tools != "" {
		pieces = append(pieces, Piece{Part: PartSchemas, Text: sent.Tools, Tokens: p.Memory.Settings.Encoding.CountLines(sent.Tools)})
	}
	opening := true
	for _, stretch := range sent.Stretches {
		opening = opening && stretch.Text != nil && stretch.Text.Role == System
		if stretch.From == stretch.To {
			pieces = append(pieces, p.ownPieces(stretch, opening)...)
		}
		for i := stretch.From; i < stretch.To; i++ {
			pieces = append(pieces, p.pieceOf(i))
		}
	}
	return pieces
}

// ownPieces takes a text of the application's own. opening is true for the system messages that start the prompt.
func (p Prompt) ownPieces(stretch Stretch, opening bool) (pieces []Piece) {
	whole := p.messagePiece(PartAdded, stretch.Text)
	summary := p.Memory.Summary.Text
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

// OwnTexts lists what a watched application put into the prompt besides the conversation and its first instructions.
func (p Prompt) OwnTexts() (texts []string) {
	sent := p.Memory.Sent()
	if sent == nil {
		return nil
	}
	for _, stretch := range sent.Stretches {
		if stretch.From == stretch.To && !strings.Contains(p.Memory.Settings.Instructions, stretch.Text.Readable()) {
			texts = append(texts, stretch.Text.Readable())
		}
	}
	return texts
}

// contextPieces has what a watched application added to the turn's input. It is no memory, so any other strategy would send it too.
func (p Prompt) contextPieces() []Piece {
	if p.Input == nil || p.Input.WithContext == nil || p.Memory.Sent() != nil || !p.HoldsInput() {
		return nil
	}
	text := strings.Replace(p.Input.WithContext.Content, p.Input.Content, "", 1)
	piece := Piece{Part: PartAdded, Text: text, Tokens: p.Memory.Settings.Encoding.CountLines(text)}
	return []Piece{piece}
}

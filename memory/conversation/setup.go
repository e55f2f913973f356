package conversation

import (
	"cmp"
	"hash/crc32"

	"memplay/memory/text/textdelta"
)

// Setup is what an application sends before the messages. Tools is a JSON list of schemas. Either may be empty.
type Setup struct{ Instructions, Tools string }

// SetupChange is how the setup of one request differed from that of its conversation's first, as it does with a clock in the instructions.
// Its JSON is part of the stored format.
type SetupChange struct {
	Instructions TextChange `json:"instructions,omitzero"`
	Tools        TextChange `json:"tools,omitzero"`
}

// TextChange is zero if there is none.
type TextChange struct {
	// Of is the checksum of the text that it changes, so that it is not applied to one which the user has edited.
	Of     uint32          `json:"of"`
	Pieces textdelta.Delta `json:"pieces"`
}

func changeOf(first, own string) TextChange {
	if own == first || own == "" {
		return TextChange{}
	}
	return TextChange{Of: crc32.ChecksumIEEE([]byte(first)), Pieces: textdelta.Make(first, own)}
}

// applyTo returns the text as it is unless the change was made for it.
func (c TextChange) applyTo(text string) string {
	if c.Pieces == nil || c.Of != crc32.ChecksumIEEE([]byte(text)) {
		return text
	}
	changed, _ := c.Pieces.Apply(text) // it is empty if a file has wrong pieces
	return cmp.Or(changed, text)
}

// setupChange is that of the request for an answer, or nil. first is the conversation's first watched prompt, or nil.
// It passes over instructions that may hold a summary, since that is the application's memory and no part of its setup.
func (m *Message) setupChange(first *SentPrompt) *SetupChange {
	if m.Sent == nil {
		return m.SetupChange
	}
	change := SetupChange{Tools: changeOf(first.Tools, m.Sent.Tools)}
	if m.Sent.Summary == "" {
		change.Instructions = changeOf(first.Instructions(), m.Sent.Instructions())
	}
	if change.Instructions.Pieces == nil && change.Tools.Pieces == nil {
		return nil
	}
	return &change
}

// Setups gives, by the index of its answer, the setup of each request that had another than the first.
func (t Transcript) Setups(first Setup) map[int]Setup {
	byAnswer := map[int]Setup{}
	var firstSent *SentPrompt
	for i, m := range t {
		firstSent = cmp.Or(firstSent, m.Sent)
		if change := m.setupChange(firstSent); change != nil {
			byAnswer[i] = Setup{Instructions: change.Instructions.applyTo(first.Instructions), Tools: change.Tools.applyTo(first.Tools)}
		}
	}
	return byAnswer
}

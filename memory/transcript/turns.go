package transcript

import (
	"slices"

	"memplay/memory"
	"memplay/memory/prose"
)

// nowhere is the place of a message that is not in the transcript.
const nowhere = -1

// turnBuilder shapes a file's messages into turns: runs of one role merge,
// leading system messages become the instructions, and a missing side is empty.
type turnBuilder struct {
	instructions string
	texts        []string // the user's at even indexes
	places       []int    // for each message of the file, its index in texts
	lateSystem   int
	nonText      int
}

func (b *turnBuilder) add(m openAIMessage) error {
	role, err := m.speaker()
	if err != nil {
		return err
	}
	text, err := m.text()
	if err != nil {
		return err
	}
	b.nonText += m.Content.nonText

	if role == memory.System {
		b.places = append(b.places, nowhere)
		if len(b.texts) > 0 {
			b.lateSystem++
			return nil
		}
		b.instructions = join("\n\n", b.instructions, text)
		return memory.CheckText(b.instructions)
	}
	for len(b.texts) == 0 || (len(b.texts)%2 == 1) != (role == memory.User) {
		b.texts = append(b.texts, "")
	}
	last := len(b.texts) - 1
	b.texts[last], b.places = join("\n\n", b.texts[last], text), append(b.places, last)
	return memory.CheckText(b.texts[last])
}

func (b *turnBuilder) scenario() *Scenario {
	s := &Scenario{Instructions: b.instructions}
	if len(b.texts)%2 == 1 {
		b.texts = append(b.texts, "")
	}
	for turn := range slices.Chunk(b.texts, 2) {
		s.Transcript = s.Transcript.Append(memory.NewMessage(memory.User, turn[0]), memory.NewMessage(memory.Assistant, turn[1]))
	}
	if b.lateSystem > 0 {
		s.Skipped = append(s.Skipped, prose.Count(b.lateSystem, "system message")+" after the conversation began")
	}
	if b.nonText > 0 {
		s.Skipped = append(s.Skipped, prose.Count(b.nonText, "part")+" without text, such as images")
	}
	return s
}

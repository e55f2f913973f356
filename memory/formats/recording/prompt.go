package recording

import "memplay/memory/conversation"

// sentPrompt shares the texts that the prompt before had too, with their token counts. before may be nil.
func sentPrompt(p Prompt, before *conversation.SentPrompt) *conversation.SentPrompt {
	sent, known := &conversation.SentPrompt{Tools: p.Tools}, map[textKey]*conversation.Message{}
	if before != nil {
		if before.Tools == p.Tools {
			sent.Tools = before.Tools
		}
		for _, s := range before.Stretches {
			if s.Text != nil {
				known[keyOf(s.Text)] = s.Text
			}
		}
	}
	end := 0
	for _, s := range p.Stretches {
		stretch := conversation.Stretch{From: max(end, s.From), To: max(end, s.To), HoldsSummary: s.HoldsSummary}
		if s.Text != nil {
			stretch.Text = s.Text.Message()
			if same := known[keyOf(stretch.Text)]; same != nil {
				stretch.Text = same
			}
		}
		sent.Stretches, end = append(sent.Stretches, stretch), stretch.To
	}
	return sent
}

type textKey struct {
	role         conversation.Role
	text, callID string
}

func keyOf(m *conversation.Message) textKey {
	return textKey{role: m.Role, text: m.Readable(), callID: m.CallID}
}

package recording

import (
	"memplay/memory/conversation"
	"memplay/memory/text/textdelta"
)

// sentPrompt shares the texts that the prompt before had too, with their token counts. before may be nil.
func sentPrompt(p Prompt, before *conversation.SentPrompt) *conversation.SentPrompt {
	sent, known := &conversation.SentPrompt{Tools: p.Tools, At: p.At, Marks: p.Marks, Calls: p.Calls}, map[textKey]*conversation.Message{}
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
		if stretch.Text != nil || stretch.From < stretch.To {
			sent.Stretches, end = append(sent.Stretches, stretch), stretch.To
		}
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

// StretchesOf gives those of a prompt the form in which they are stored.
func StretchesOf(sent *conversation.SentPrompt) (stretches []Stretch) {
	for _, s := range sent.Stretches {
		stretch := Stretch{From: s.From, To: s.To, HoldsSummary: s.HoldsSummary}
		if s.Text != nil {
			stretch.Text = new(s.Text.Chat())
		}
		stretches = append(stretches, stretch)
	}
	return stretches
}

// linesOf takes nil too.
func linesOf(sent *conversation.SentPrompt) string {
	if sent == nil {
		return ""
	}
	return Prompt{Stretches: StretchesOf(sent), Tools: sent.Tools, At: sent.At, Marks: sent.Marks, Calls: sent.Calls}.asLines()
}

// ChangeOfPrompt writes a command's prompt as a change to the one before, which may be nil.
func ChangeOfPrompt(before, sent *conversation.SentPrompt) textdelta.Delta {
	return textdelta.Make(linesOf(before), linesOf(sent))
}

// ChangedPrompt undoes ChangeOfPrompt.
func ChangedPrompt(before *conversation.SentPrompt, change textdelta.Delta) (*conversation.SentPrompt, error) {
	lines, err := change.Apply(linesOf(before))
	if err != nil {
		return nil, err
	}
	p, err := promptFromLines(lines)
	return sentPrompt(p, before), err
}

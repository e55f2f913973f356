package formats

import (
	"cmp"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// ErrEmpty is for a conversation in which nothing is said. Exports hold such shells.
const ErrEmpty = memory.InputError("the conversation has no messages")

// finish takes the error of the reading. It returns a scenario even with an error, for its title.
func (b *turnBuilder) finish(err error) (*Scenario, error) {
	s := b.scenario()
	switch {
	case err != nil:
		return s, err
	case len(b.unread) > b.understood:
		const complaint = "most of the conversation was not understood as %s, starting at %v"
		return s, memory.Invalid(complaint, b.format, b.unread[0])
	case b.isEmpty(s.Transcript):
		return s, b.emptyError()
	}
	return s, b.extras.addTo(s, b.places)
}

// isEmpty lets blank messages pass only beside settings, so that every chat that was exported opens again.
func (b *turnBuilder) isEmpty(t conversation.Transcript) bool {
	if b.extras.Settings != nil {
		return len(t) == 0
	}
	return !slices.ContainsFunc(t, func(m *conversation.Message) bool { return m.UsesTools() || !blank(m.Content) })
}

func (b *turnBuilder) emptyError() error {
	if len(b.omitted) == 0 {
		return ErrEmpty
	}
	return fmt.Errorf("%w with words in them, only %s", ErrEmpty, b.omitted[0])
}

func (t tally) String() string { return prose.Count(t.count, t.noun) + t.rest }

func (b *turnBuilder) scenario() *Scenario {
	s := &Scenario{Format: b.format, Title: b.title, Instructions: b.instructions.String(), started: b.started}
	b.answerLastInput()
	b.noteLastCalls()
	var turn []*conversation.Message
	for i, draft := range b.messages {
		turn = append(turn, draft.message())
		s.Sources = append(s.Sources, draft.source)
		if i+1 == len(b.messages) || b.messages[i+1].role == conversation.User {
			s.Transcript = s.Transcript.Append(turn...)
			turn = turn[:0]
		}
	}
	if s.Transcript.UsesTools() {
		s.Notices = conversation.FindToolFaults(s.Transcript.Messages()).Sentences()
	}
	for _, t := range b.omitted {
		s.Notices = append(s.Notices, "Skipped "+t.String()+".")
	}
	s.Notices = slices.Concat(s.Notices, b.notices, b.noticeOfBlanks())
	return s
}

// noticeOfBlanks is about the file's own messages that have no text, which may be under a key that we do not know.
func (b *turnBuilder) noticeOfBlanks() []string {
	var turn, blanks, firstTurn int
	for _, d := range b.messages {
		if d.role == conversation.User {
			turn++
		}
		if d.isFromFile && d.calls == nil && blank(d.text.String()) {
			blanks, firstTurn = blanks+1, cmp.Or(firstTurn, turn)
		}
	}
	if blanks == 0 || b.extras.Settings != nil { // an exported chat writes out the blanks that its import added
		return nil
	}
	return []string{fmt.Sprintf("Found no text in %s, starting in turn %d.", prose.Count(blanks, "message"), firstTurn)}
}

func (d *draftMessage) message() *conversation.Message {
	m := conversation.NewCallMessage(d.text.String(), d.calls...)
	m.Role, m.CallID, m.ToolName, m.Logged = d.role, d.answers.ID, d.answers.Name, d.logged
	return m
}

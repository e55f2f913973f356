package memory

import (
	"fmt"
	"strings"
)

const notesPrompt = `Keep notes on the people, places and things in a conversation. ` +
	`For each one that the new lines say something about, write one line: its name, a colon, and all that is now known of it, ` +
	`in at most %d words and in the language of the conversation. Call the human %s. Keep what the old note says, ` +
	`except where a fact has changed. If the new lines say nothing about any of them, write NONE.

Old notes:
"""
%s"""

The lines before, for context only:
"""
%s"""

New lines:
"""
%s"""

Updated notes:`

// NotesRequest asks for the notes on whatever some messages name.
type NotesRequest struct {
	Settings *Settings
	Notes    *Notes
	// History ends with the messages to read, which start at From.
	History Transcript
	From    int
	context int
}

// Context returns the exchange before the new messages, which says who "she" or "it" is.
func (r NotesRequest) Context() []*Message { return r.History[r.context:r.From] }

// New returns the messages to read.
func (r NotesRequest) New() []*Message { return r.History[r.From:] }

// Known returns the notes on what the request's messages name, and on the user, whose note may speak of those too.
func (r NotesRequest) Known() []Note {
	return r.Notes.namedIn(append([]*Message{NewMessage(User, UserEntity)}, r.History[r.context:]...))
}

// Messages is what a real model is sent.
func (r NotesRequest) Messages() []ChatMessage {
	return []ChatMessage{{Role: User, Content: r.text(r.Known())}}
}

// Sampling is that of summaries.
func (r NotesRequest) Sampling() Sampling { return r.Settings.memorySampling(8 * r.Settings.NoteLimit) }

// Fills reports whether a text takes up half of the room that Sampling means for notes. A model that writes so much
// and is broken off was not short of room, but would not stop.
func (r NotesRequest) Fills(text string) bool {
	return r.Settings.Encoding.CountLines(text) >= 4*r.Settings.NoteLimit
}

// NotesText is the text of the request behind an update.
func (m Memory) NotesText(u *NoteUpdate) string {
	then := Memory{Settings: m.Settings, Transcript: m.Transcript[:u.From]}
	context := max(then.lastReset(), then.Transcript.startOfLast(1))
	return NotesRequest{Settings: m.Settings, History: m.Transcript[:u.To], From: u.From, context: context}.text(u.Known)
}

func (r NotesRequest) text(known []Note) string {
	return fmt.Sprintf(notesPrompt, wordsIn(r.Settings.NoteLimit), UserEntity,
		NoteLines(known), quoteLines(r.Context()), quoteLines(r.New()))
}

// NoteLines writes notes as a prompt holds them, and as an Extractor returns them.
func NoteLines(notes []Note) string {
	lines := make([]string, 0, 4*len(notes))
	for _, n := range notes {
		lines = append(lines, n.Name, ": ", n.Text, "\n")
	}
	return strings.Join(lines, "")
}

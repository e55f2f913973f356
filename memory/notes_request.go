package memory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/prose"
)

const notesPrompt = `Keep notes on the people, places and things in a conversation. For each one that the new lines say something about, write one line: its name, a colon, and all that is now known of it, in at most %d words and in the language of the conversation. Call the human %s. Keep what the old note says, except where a fact has changed. If the new lines say nothing about any of them, write NONE.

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

// Known returns the notes on what the request's messages name.
func (r NotesRequest) Known() []Note { return r.Notes.namedIn(r.History[r.context:]) }

// Messages is what a real model is sent.
func (r NotesRequest) Messages() []ChatMessage {
	return []ChatMessage{{Role: User, Content: r.text(r.Known())}}
}

// Sampling is that of summaries.
func (r NotesRequest) Sampling() Sampling { return r.Settings.memorySampling(8 * r.Settings.NoteLimit) }

// NotesText is the text of the request behind an update.
func (m Memory) NotesText(u *NoteUpdate) string {
	then := Memory{Settings: m.Settings, Transcript: m.Transcript[:u.From]}
	return NotesRequest{Settings: m.Settings, History: m.Transcript[:u.To], From: u.From, context: max(then.lastReset(), u.From-2)}.text(u.Known)
}

func (r NotesRequest) text(known []Note) string {
	return fmt.Sprintf(notesPrompt, wordsIn(r.Settings.NoteLimit), UserEntity, NoteLines(known), quoteLines(r.Context()), quoteLines(r.New()))
}

// NoteLines writes notes as a prompt holds them, and as an Extractor returns them.
func NoteLines(notes []Note) string {
	var lines strings.Builder
	for _, n := range notes {
		lines.WriteString(n.Name + ": " + n.Text + "\n")
	}
	return lines.String()
}

var (
	noteLine = regexp.MustCompile(`^[\s>*•"-]*(?:\d+[.)] +)?(?i:output: *)?[*_"]*([^:：*_"]{1,60}?)[*_"]*(?:: |：|:\*\* ) *(.+)`)
	noNote   = regexp.MustCompile(`(?i)^\PL*(?:none|n/a|nothing(?: new)?|no changes?|unknown)[.\s"*]*$`)
)

// parse keeps the lines that look like notes on something that the messages name.
// Small models add labels, commentary and entities of their own.
func (r NotesRequest) parse(output string) (changes []Note) {
	var said strings.Builder
	for _, m := range r.History[r.context:] {
		said.WriteString(prose.Fold(m.Content) + "\n")
	}
	entities := r.Notes.Entities()
	for text := range strings.Lines(output) {
		match := noteLine.FindStringSubmatch(strings.TrimSpace(text))
		if match == nil || noNote.MatchString(match[2]) {
			continue
		}
		note, name := Note{Name: strings.TrimSpace(match[1])}, prose.Fold(match[1])
		note.Text, _ = r.Settings.cut(match[2], r.Settings.NoteLimit, false)
		if name == "user" || name == "human" {
			note.Name = UserEntity
		} else if name == "" || name == "ai" || !prose.ContainsPhrase(said.String(), name) {
			continue
		}
		if i := slices.IndexFunc(entities, func(e Entity) bool { return strings.EqualFold(e.Name, note.Name) }); i >= 0 {
			if note.Name = entities[i].Name; note.Text == entities[i].Versions[0].Text {
				continue
			}
		}
		changes = append(slices.DeleteFunc(changes, func(n Note) bool { return strings.EqualFold(n.Name, note.Name) }), note)
	}
	return changes
}

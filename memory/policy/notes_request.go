package policy

import (
	"encoding/hex"
	"fmt"

	"memplay/memory"
	"memplay/memory/conversation"
)

const notesTemplate = `Keep notes on the people, places and things in a conversation. ` +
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

func notesPrompt(r memory.WriteRequest) string {
	return fmt.Sprintf(notesTemplate, wordsIn(r.Limit), UserEntity, r.Previous, conversation.AsLines(NotesContext(r)), conversation.AsLines(r.Read()))
}

// NotesContext returns the exchange before the messages that a request reads, which says who "she" or "it" is.
func NotesContext(r memory.WriteRequest) []*conversation.Message {
	return r.History[contextStart(r.Settings, r.History[:r.From]):r.From]
}

func contextStart(s *memory.Settings, before conversation.Transcript) int {
	return max(memory.Memory{Policy: memory.Policy{Settings: s}, Transcript: before}.LastReset(), before.StartOfLast(1))
}

// knownNotes has those on what the messages name, and on the user, whose note may speak of those too.
func knownNotes(m memory.Memory, next memory.Update) string {
	inView := m.Transcript[contextStart(m.Settings, m.Transcript[:next.From]):next.To]
	return memory.NoteLines(namedIn(m.History(notesName), append([]*conversation.Message{conversation.NewMessage(conversation.User, UserEntity)}, inView...)))
}

// adjustNotesRequest leaves room for several notes. A model that fills half of it and is broken off was not short of room,
// but would not stop.
func adjustNotesRequest(m memory.Memory, r memory.WriteRequest) memory.WriteRequest {
	digest := m.History(notesName).Digest()
	r.FullAt, r.MaxTokens, r.Key = 4*r.Limit, 8*r.Limit, []string{hex.EncodeToString(digest[:])}
	return r
}

package policy

import (
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/memo"
	"memplay/memory/text/prose"
)

var (
	noteLine = regexp.MustCompile(
		`^[\s>*•"{|-]*(?:\d+[.)] +)?(?i:output: *)?[*_"]*([^:：*_"|]{1,60}?)[*_"]*(?:: |：|:\*\* | [-–—|] )[ "]*(.*?)[\s",|}]*$`,
	)
	// A name alone on its line may have its note below it, as a list.
	listedNote = regexp.MustCompile(`(?m):\**[ \t]*(?:\n[ \t]*[-*•] [^:\n]*$)+`)
	listItem   = regexp.MustCompile(`\s*\n[ \t]*[-*•] `)
	noNote     = regexp.MustCompile(
		`(?i)^[^\pL\d]*(?:none|n/a|nothing(?: new)?|no (?:new )?(?:changes?|information|info|notes?|updates?)|unchanged|` +
			`same(?: as before)?|unknown|not mentioned)?[^\pL\d]*$`,
	)
)

// notesWrittenIn is remembered, because a sweep gets the same output under many settings.
var notesWrittenIn = memo.Func(1<<20, readNotes)

func readNotes(output string) (notes []memory.Note) {
	output = listedNote.ReplaceAllStringFunc(output, func(list string) string {
		return ": " + strings.Join(listItem.Split(list, -1)[1:], "; ")
	})
	for text := range strings.Lines(output) {
		if match := noteLine.FindStringSubmatch(strings.TrimSpace(text)); match != nil && !noNote.MatchString(match[2]) {
			notes = append(notes, memory.Note{Name: strings.TrimSpace(match[1]), Text: match[2]})
		}
	}
	return notes
}

// changedNotes keeps the lines that look like notes on something that the messages name.
// Small models add labels, commentary and entities of their own.
func changedNotes(r memory.WriteRequest, output string, unfinished bool) string {
	var changes []memory.Note
	if unfinished {
		output = output[:strings.LastIndex(output, "\n")+1]
	}
	said, known := foldedText(slices.Concat(NotesContext(r), r.Read())), memory.NotesIn(r.Previous)
	for _, note := range notesWrittenIn(output) {
		name := prose.Fold(note.Name)
		note.Text, _ = r.Settings.Shorten(note.Text, r.Settings.NoteLimit, false)
		if name == "user" || name == "human" {
			note.Name = UserEntity
		}
		if i := slices.IndexFunc(known, func(n memory.Note) bool { return strings.EqualFold(n.Name, note.Name) }); i >= 0 {
			note.Name = known[i].Name
			if note == known[i] {
				continue
			}
		} else if note.Name != UserEntity && (name == "" || name == "ai" || !prose.ContainsPhrase(said, name)) {
			continue
		}
		changes = append(slices.DeleteFunc(changes, func(n memory.Note) bool { return strings.EqualFold(n.Name, note.Name) }), note)
	}
	return memory.NoteLines(changes)
}
func foldedText(messages []*conversation.Message) string {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(m.Folded() + "\n")
	}
	return text.String()
}

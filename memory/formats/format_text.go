package formats

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/text/prose"
)

var labelledText = Format{
	Name: "Text or Markdown",
	Source: "A chat that you copied, typed or saved with a browser extension. Speakers are labels such as `User:` and " +
		"`You said:`, or headings such as `## Prompt:`",
	Kept: "The messages, without time stamps or an exporter's header and footer",
}

func readText(r io.Reader, lines *lineCounter, emit readings) error {
	s, err := scanText(r, lines)
	if err != nil {
		return err
	}
	text := s.text.String()
	if len(s.labels) == 0 && len(s.fenced) > 0 { // all of it was copied in a block of code
		s.labels, s.fenced = s.fenced, nil
		text = text[:max(s.labels[len(s.labels)-1].lineEnd, strings.LastIndex(text, "\n```"))]
	}
	opening, doubted := speakersAmong(s.labels)
	if len(opening) == 0 {
		return whyNoText(text)
	}
	return emit(func(b *turnBuilder) error {
		for line := range strings.Lines(text[:opening[0].start]) {
			if !blank(line) {
				b.omit(preamble)
			}
		}
		b.noteDoubts(opening, doubted, s.fenced)
		return b.addLabelled(text, opening)
	})
}

var (
	fencedJSON = regexp.MustCompile("(?m)^(?:```|~~~).*\n\\s*[\\[{]")
	laterJSON  = regexp.MustCompile(`(?m)^(?:\[\s*)?\{\s*"`)
)

// whyNoText is nil unless something more can be said than that no conversation was found.
func whyNoText(text string) error {
	switch start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 200)])); {
	case fencedJSON.MatchString(text):
		return memory.InputError("there is JSON in a code fence, after other text; import only what is inside the fence")
	case strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html"):
		return memory.InputError("this is a web page; import the export's JSON, and in Google Takeout set the format of My Activity to JSON")
	case laterJSON.MatchString(text):
		line := strings.Count(text[:laterJSON.FindStringIndex(text)[0]], "\n") + 1
		return atLine(line, memory.InputError("JSON starts here, after other text; remove what comes before it"))
	}
	return nil
}

func (b *turnBuilder) noteDoubts(opening, doubted, fenced []*label) {
	if len(doubted) > 0 {
		const notice = "Took %s for text, starting at line %d, because the file's speakers are written otherwise."
		b.notices = append(b.notices, fmt.Sprintf(notice, prose.Count(len(doubted), "label"), doubted[0].line))
	}
	// A stray fence would hide real speakers, and those are spelt as the others are.
	spellings := map[string]bool{}
	for _, l := range opening {
		spellings[l.spelling()] = true
	}
	fenced = slices.DeleteFunc(fenced, func(l *label) bool { return !spellings[l.spelling()] })
	if len(fenced) > 0 {
		const notice = "Took %s inside a block of code for text, starting at line %d."
		b.notices = append(b.notices, fmt.Sprintf(notice, prose.Count(len(fenced), "label"), fenced[0].line))
	}
	if len(opening) > 1 && !bothSpeak(opening) {
		b.notices = append(b.notices, `Only one speaker was found, so all of it is one message. Label the other "User:" or "Assistant:".`)
	}
}

func (b *turnBuilder) addLabelled(text string, labels []*label) error {
	for i, l := range labels {
		end := len(text)
		if i+1 < len(labels) {
			end = labels[i+1].start
		}
		if err := b.add(said(l.role, l.messageIn(text[:end]))); err != nil {
			return atLine(l.line, err)
		}
	}
	return nil
}

const clockTime = `(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? *T?)?\d\d?:\d\d(?::\d\d)?(?:[\pZ ]?[AaPp][Mm])?`

var (
	// exportersTime is the line with a message's time that some put under its heading.
	exportersTime = regexp.MustCompile(
		`^\s*(?:<time\b.*</time>|[>*_ ]*\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? *T?\d\d?:\d\d[\d:.Z\pZAPMapm*_]*)\n`)
	// exportersEnd is a rule between messages, and the line with which some sign the file.
	exportersEnd = regexp.MustCompile(`(?:\n\s*(?:[-*_]{3,}|\W*Powered by .*))+\s*$`)
	// pagesEnd is what a copy of a chat's page brings along after a message.
	pagesEnd = regexp.MustCompile(`(?:\n\s*(?:` + clockTime + `|Show more|Show less|Retry|Edit|Copy))+\s*$`)
)

// messageIn takes the file as far as the end of the label's message.
func (l *label) messageIn(text string) string {
	body := text[l.textStart:]
	switch {
	case l.isHeading:
		body = exportersEnd.ReplaceAllString(exportersTime.ReplaceAllString(body, ""), "")
	case l.style == saidStyle:
		// The label is a heading for screen readers, and may have the start of the message after it.
		announced, rest := strings.TrimRight(text[l.textStart:l.lineEnd], ".…\n "), text[l.lineEnd:]
		if !blank(announced) && strings.HasPrefix(prose.Fold(rest), prose.Fold(announced)) {
			body = rest
		}
		body = pagesEnd.ReplaceAllString(strings.TrimSpace(body), "")
	}
	return strings.TrimSpace(body)
}

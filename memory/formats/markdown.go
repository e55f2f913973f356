package formats

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// exportByline is the third line of what WriteMarkdown writes.
var exportByline = regexp.MustCompile(`^[\d,]+ turns?\. Memory: `)

// WriteMarkdown writes s for people to read, with what m, its memory, holds at the end.
// As on the page, replies are Markdown without HTML, and everything else is plain text.
func (s *Scenario) WriteMarkdown(w io.Writer, m memory.Memory) error {
	var out strings.Builder
	title := inline(cmp.Or(s.Title, "Untitled chat"))
	fmt.Fprintf(&out, "# %s\n\n%s. Memory: %s.\n", title, prose.Count(s.Transcript.Turns(), "turn"), policy.Label(*m.Settings))
	section := func(heading, body string) {
		if !blank(body) {
			fmt.Fprintf(&out, "\n## %s\n\n%s\n", heading, body)
		}
	}
	section("Instructions", quoted(plain(m.Settings.Instructions)))
	for turn := 1; turn <= s.Transcript.Turns(); turn++ {
		var blocks []string
		for _, m := range s.Transcript.Turn(turn) {
			blocks = append(blocks, messageBlock(m))
		}
		if c := s.Transcript.ChatOpenedBy(turn); c.Number > 0 {
			fmt.Fprintf(&out, "\n# %s\n", c.Title())
		}
		section(fmt.Sprint("Turn ", turn), strings.Join(blocks, "\n\n"))
	}
	section("Summary", quoted(plain(m.Summary.Text)))

	var memories, notes, facts []string
	for one := range policy.Memories(m).Current() {
		memories = append(memories, "- "+inline(one.Dated()))
	}
	for _, e := range policy.Entities(m) {
		notes = append(notes, "- "+inline(e.Name+": "+e.Versions[0].Text))
	}
	for _, p := range s.Probes {
		facts = append(facts, "- "+inline(cmp.Or(p.Question, fmt.Sprint("Before message ", p.At+1))+" → "+p.Expected()))
	}
	section("Saved memories", strings.Join(memories, "\n"))
	section("Entity notes", strings.Join(notes, "\n"))
	section("Tracked facts", strings.Join(facts, "\n"))
	_, err := io.WriteString(w, out.String())
	return err
}

func messageBlock(m *conversation.Message) string {
	switch m.Role {
	case conversation.User:
		return "**User:**\n\n" + quoted(plain(m.Content))
	case conversation.Tool:
		return "**Result of " + inline(cmp.Or(m.ToolName, "a tool")) + ":**\n\n" + quoted(plain(m.Content))
	}
	return "**Assistant:**\n\n" + joinNonBlank("\n\n", quoted(withoutHTML(m.Content)), quoted(plain(m.ToolCalls.String())))
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// quoted sets text in a block quote, whose end also ends any code block that the text leaves open.
func quoted(text string) string {
	if blank(text) {
		return ""
	}
	return "> " + strings.ReplaceAll(lineBreaks.Replace(strings.TrimSpace(text)), "\n", "\n> ")
}

var (
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]<>&#|~$]|(?m:^[-+=])")
	listNumber = regexp.MustCompile(`(?m)^(\d+)([.)])`)
)

// plain escapes markup, and keeps line breaks by ending lines with two spaces.
func plain(text string) string {
	var lines []string
	for line := range strings.Lines(lineBreaks.Replace(text)) {
		lines = append(lines, listNumber.ReplaceAllString(markup.ReplaceAllString(strings.TrimSpace(line), `\$0`), `$1\$2`))
	}
	return strings.Join(lines, "  \n")
}

func inline(text string) string { return plain(strings.Join(strings.Fields(text), " ")) }

// withoutHTML escapes each < that is not in code.
func withoutHTML(markdown string) string {
	source := []byte(lineBreaks.Replace(markdown))
	inCode := make([]bool, len(source))
	mark := func(s text.Segment) {
		for i := s.Start; i < s.Stop; i++ {
			inCode[i] = true
		}
	}
	_ = ast.Walk(
		goldmark.DefaultParser().Parse(text.NewReader(source)),
		func(n ast.Node, _ bool) (ast.WalkStatus, error) { // it returns only our error
			if span, ok := n.(*ast.Text); ok && n.Parent().Kind() == ast.KindCodeSpan {
				mark(span.Segment)
			}
			if n.Kind() == ast.KindFencedCodeBlock || n.Kind() == ast.KindCodeBlock {
				for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
					mark(line)
				}
			}
			return ast.WalkContinue, nil
		},
	)
	var out strings.Builder
	for i, c := range source {
		if c == '<' && !inCode[i] {
			out.WriteString("&lt;")
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

package views

import (
	"regexp"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/lab"
)

// promptStyle is how a prompt's text is set: as tokens, or as lines in which a fact may be marked.
type promptStyle struct {
	chips    bool
	phrases  *regexp.Regexp
	messages []*memory.Message
}

func styleMarkingFact(f *lab.Fact, t memory.Transcript) (style promptStyle) {
	var patterns []string
	for _, phrase := range f.Expect {
		patterns = append(patterns, strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `[\s*_~\x60]+`))
	}
	if patterns != nil {
		style.phrases, _ = regexp.Compile(`(?i)` + strings.Join(patterns, "|")) // a phrase that is too long goes unmarked
	}
	for _, index := range f.Evidence {
		style.messages = append(style.messages, t[index])
	}
	return style
}

// line adds no white space of its own, because its container keeps what there is.
func (style promptStyle) line(piece memory.Piece) templ.Component {
	var parts []templ.Component
	if piece.Opens != "" {
		parts = append(parts, speaker(piece.Opens))
	}
	text, from := clipped(strings.TrimRight(piece.Text, "\n")), 0
	if style.phrases != nil && piece.Part != memory.PartInput && piece.Part != memory.PartInstructions {
		for _, at := range style.phrases.FindAllStringIndex(text, -1) {
			parts = append(parts, textSpan(text[from:at[0]], false), textSpan(text[at[0]:at[1]], true))
			from = at[1]
		}
	}
	return templ.Join(append(parts, textSpan(text[from:], slices.Contains(style.messages, piece.Message)))...)
}

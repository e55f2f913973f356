package prompts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// Style is how a prompt's text is set: as tokens, or as lines in which a fact may be marked.
type Style struct {
	Chips    bool
	phrases  *regexp.Regexp
	messages []*conversation.Message
	// marksInput is true if the turn's message counts as part of the prompt, as it does for a fact that a request needs.
	marksInput bool
	// CacheBreak is the piece to mark as the first that a provider's cache cannot serve, or the zero value.
	CacheBreak memory.Piece
	// ResultURL, unless it is empty, opens a shortened result beside its original once an index is added to it.
	ResultURL string
}

// StyleMarking marks some phrases.
func StyleMarking(phrases ...string) (style Style) {
	var patterns []string
	for _, phrase := range phrases {
		patterns = append(patterns, strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `[\s*_~\x60]+`))
	}
	if patterns != nil {
		style.phrases, _ = regexp.Compile(`(?i)` + strings.Join(patterns, "|")) // a phrase that is too long goes unmarked
	}
	return style
}

// StyleMarkingFact marks the fact's phrases and evidence.
func StyleMarkingFact(f *lab.Fact, t conversation.Transcript) Style {
	style := StyleMarking(slices.Concat(f.Expect, f.Forbid)...)
	style.marksInput = f.At != 0
	for _, index := range f.Evidence {
		style.messages = append(style.messages, t[index])
	}
	return style
}

// line adds no white space of its own, because its container keeps what there is.
func (style Style) line(piece memory.Piece) templ.Component {
	var parts []templ.Component
	if piece.Opens != "" {
		parts = append(parts, speaker(piece.Opens))
	}
	text := ui.Clipped(strings.TrimRight(piece.Text, "\n"))
	if piece.Part == memory.PartInstructions || piece.Part == memory.PartSchemas || piece.Part == memory.PartInput && !style.marksInput {
		style.phrases = nil
	}
	return templ.Join(append(parts, style.Marked(text, slices.Contains(style.messages, piece.Message)))...)
}

// Marked sets a text with the phrases marked, and with markRest what follows the last of them.
func (style Style) Marked(text string, markRest bool) templ.Component {
	var spans []templ.Component
	from := 0
	if style.phrases != nil {
		for _, at := range style.phrases.FindAllStringIndex(text, -1) {
			spans = append(spans, textSpan(text[from:at[0]], false), textSpan(text[at[0]:at[1]], true))
			from = at[1]
		}
	}
	return templ.Join(append(spans, textSpan(text[from:], markRest))...)
}

// Around returns the stretch of a text in which a phrase first stands, or else its start.
func (style Style) Around(text string) string {
	const margin = 90
	var at []int
	if style.phrases != nil {
		at = style.phrases.FindStringIndex(text)
	}
	if at == nil {
		return prose.Excerpt(text, 2*margin)
	}
	from, to := max(0, at[0]-margin), min(len(text), at[1]+margin)
	stretch := strings.ToValidUTF8(text[from:to], "")
	if from > 0 {
		stretch = "…" + stretch
	}
	if to < len(text) {
		stretch += "…"
	}
	return stretch
}

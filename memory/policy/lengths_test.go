package policy

import (
	"strings"
	"testing"
	"unicode/utf8"

	"memplay/memory/conversation"
	"memplay/memory/text/tokens"
)

// The libraries count these texts toward their thresholds, or pay for them, so ours must be as long.
func TestOurTextsAreAsLongAsTheLibraries(t *testing.T) {
	s := WithChoice(Defaults(), "langchain-summarize")
	prompt := strings.NewReplacer("{summary}", "", "{new_lines}", "").Replace(SummaryTemplate(&s))
	result := conversation.NewResultMessage("1", "find", strings.Repeat("é", 1000))
	for name, length := range map[string]struct{ got, want int }{
		"the summary's label":     {got: len(SummaryMessageLabel), want: 48},
		"the apology":             {got: len(tooLongText), want: 48},
		"the placeholder":         {got: len(Placeholder), want: 9},
		"a preview":               {got: utf8.RuneCountInString(preview(result, 1000)), want: 250 + len("find") + len("1000")},
		"the summariser's prompt": {got: tokens.O200K.Count(prompt), want: 488},
	} {
		if length.got != length.want {
			t.Errorf("%s has a length of %d, not %d", name, length.got, length.want)
		}
	}
}

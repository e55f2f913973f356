package collection

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"memplay/memory/cost"
	"memplay/memory/policy"
)

// WriteSummary writes a few lines of Markdown, with no text of any conversation.
func (c Check) WriteSummary(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### memplay check %s\n\n", c.Outcome())
	total := cost.Money(c.Limits.Prices.Cost(c.Bill))
	fmt.Fprintf(&out, "%s\n\n", asMarkdownText(policy.Label(c.Settings)+", on "+c.Survey.Size()+", for an estimated "+total+"."))
	out.WriteString("| Result | Finding |\n|---|---|\n")
	for _, condition := range c.Conditions {
		fmt.Fprintf(&out, "| %s | %s |\n", condition.Mark(), asMarkdownText(condition.Finding))
	}
	_, err := io.WriteString(w, out.String()+"\n")
	return err
}

var markdownMarks = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#@!]")

func asMarkdownText(text string) string {
	return markdownMarks.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

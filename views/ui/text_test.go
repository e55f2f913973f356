package ui

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/memtest"
)

func TestMarkdownShowsHTMLAsTextAndLoadsNothing(t *testing.T) {
	for source, want := range map[string]string{
		"**bold** and `code`":           "<p><strong>bold</strong> and <code>code</code></p>",
		"<script>alert(1)</script>":     "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"Use a <div> here":              "<p>Use a &lt;div&gt; here</p>",
		"![cat](https://a.test/c.png)":  `<p><a href="https://a.test/c.png">image: cat</a></p>`,
		"[x](javascript:alert(1))":      `<p><a href="">x</a></p>`,
		"<javascript:alert(1)>":         `<p><a href="">javascript:alert(1)</a></p>`,
		"[1]: a line that stays a line": "<p>[1]: a line that stays a line</p>",
	} {
		var html strings.Builder
		if err := Markdown(source).Render(t.Context(), &html); err != nil || strings.TrimSpace(html.String()) != want {
			t.Errorf("%q: got %q, %v", source, html.String(), err)
		}
	}
}

func TestMarkdownKeepsMarksThatBelongToTheText(t *testing.T) {
	for source, want := range map[string]string{
		"The code is ab*cd*ef":   "The code is ab*cd*ef",
		"2*3*4 and 2**8 or 2**9": "2*3*4 and 2**8 or 2**9",
		"call __init__ in a_b_c": "call __init__ in a_b_c",
		"about ~5 or ~6~":        "about ~5 or ~6~",
		"*this* and (**that**)":  "<em>this</em> and (<strong>that</strong>)",
		"~~gone~~ and 这是**重点**词": "<del>gone</del> and 这是<strong>重点</strong>词",
	} {
		if got := strings.TrimSpace(markdownHTML(source)); got != "<p>"+want+"</p>" {
			t.Errorf("%q: got %q", source, got)
		}
	}
}

func marked(changes []Change) string {
	var out strings.Builder
	for _, c := range changes {
		out.WriteString([]string{"[-", "", "[+"}[c.Type+1] + c.Text + []string{"]", "", "]"}[c.Type+1])
	}
	return strings.TrimSpace(out.String())
}

func TestWordDiff(t *testing.T) {
	for _, tc := range [][3]string{
		{"The budget is 900 euros.", "The budget is 1,200 euros.", "The budget is [-900][+1,200] euros."},
		{"User: I like rain.", "User: I like rain.\nUser: I am 30.", "User: I like rain.\n[+User: I am 30.\n]"},
		{
			"Ann is here. She likes early starts.",
			"Ann is here. Tom fears heights.",
			"Ann is here. [-She likes early starts.\n][+Tom fears heights.\n]",
		},
		{"", "New.", "[+New.\n]"},
	} {
		if got := marked(WordDiff(tc[0], tc[1])); got != tc[2] {
			t.Errorf("got %q, want %q", got, tc[2])
		}
	}
}

func TestADiffHoldsBothTexts(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		shared := memtest.AnyText.Draw(t, "shared")
		before, after := memtest.AnyText.Draw(t, "before")+shared, shared+memtest.AnyText.Draw(t, "after")
		var old, now string
		for _, c := range WordDiff(before, after) {
			if c.Type != Added {
				old += c.Text
			}
			if c.Type != Removed {
				now += c.Text
			}
		}
		if old != before+"\n" || now != after+"\n" {
			t.Fatalf("got %q and %q", old, now)
		}
	})
}

package formats_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

func TestJSONImportsAgainWhole(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.OneOf(memtest.AnyText, rapid.Just("")), 2, 9).Draw(t, "texts")
		settings := memtest.AnySettings.Draw(t, "settings")
		want := &formats.Scenario{
			Title: memtest.AnyText.Draw(t, "title"), Transcript: memtest.Transcript(texts...),
			Probes: []formats.Probe{{Question: "Who?", Expect: []string{"<Ana>"}}, {Question: "Where?", Evidence: []int{1}}},
			Edit:   &memory.Edit{Text: "Mine.", Turn: 1, Covers: 2},
		}
		var file bytes.Buffer
		if err := want.WriteJSON(&file, settings); err != nil {
			t.Fatal(err)
		}
		got, err := formats.Read(&file, 0, formats.UsualLimits)
		if err != nil {
			t.Fatal(err)
		}
		verify.Equal(t, got.Title, want.Title)
		verify.Equal(t, got.Transcript.Messages(), want.Transcript.Messages())
		verify.Equal(t, got.Probes, want.Probes)
		verify.Equal(t, *got.Edit, *want.Edit)
		verify.Equal(t, got.Settings(memtest.Settings("temperature", "1", "k", "9")), settings)
	})
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	const typed = "# *not* a <b>heading</b>\n1. [x](y) &amp;\n---"
	m := memtest.Replay(memtest.Settings("strategy", "buffer"), typed, "**Bold** <script>1</script> `a<b`\n```\n<open>", "Last", "")
	var file, page bytes.Buffer
	if err := (&formats.Scenario{Title: "<i>T</i>", Transcript: m.Transcript}).WriteMarkdown(&file, m); err != nil {
		t.Fatal(err)
	}
	if err := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert(file.Bytes(), &page); err != nil {
		t.Fatal(err)
	}
	doc, err := goquery.NewDocumentFromReader(&page)
	if err != nil {
		t.Fatal(err)
	}
	for selector, want := range map[string]string{
		"h1": "<i>T</i>", "h2": "InstructionsTurn 1Turn 2", "blockquote:nth-of-type(2)": typed,
		"blockquote strong": "Bold", "code": "a<b<open>", "script, a, ol": "",
	} {
		if got := strings.TrimSpace(doc.Find(selector).Text()); got != want {
			t.Errorf("%s: got %q, want %q in\n%s", selector, got, want, &file)
		}
	}
}

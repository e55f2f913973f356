package ui

import (
	"strings"
	"unicode"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"memplay/memory/text/memo"
)

// The parser knows no HTML, so a model's tags are shown as text rather than dropped.
var replyMarkdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(outsideWords{InlineParser: parser.NewEmphasisParser()}, 500),
			util.Prioritized(outsideWords{InlineParser: extension.NewStrikethroughParser()}, 500),
		),
		parser.WithASTTransformers(util.Prioritized(imagesAsLinks{}, 100)),
	)),
	// Alignment by style attribute would break the Content-Security-Policy.
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithRendererOptions(
		html.WithHardWraps(),
		renderer.WithNodeRenderers(util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500)),
	),
)

// Parsing is quadratic in the nesting of a line, which a model caught in a loop can make very deep.
const longestMarkdownLine = 4000

// markdownHTML is remembered, because every update draws the whole visible chat again.
var markdownHTML = memo.Func(1<<20, func(source string) string {
	for line := range strings.Lines(source) {
		if len(line) > longestMarkdownLine {
			return `<p class="plain">` + templ.EscapeString(source) + "</p>"
		}
	}
	var html strings.Builder
	_ = replyMarkdown.Convert([]byte(source), &html) // writing to a strings.Builder cannot fail
	return html.String()
})

// Markdown draws a reply, with any HTML in it as text.
func Markdown(source string) templ.Component { return templ.Raw(markdownHTML(source)) }

// outsideWords keeps marks that belong to the text, as in ab*cd*ef, 2**8, __init__ and ~5, from opening a span.
type outsideWords struct{ parser.InlineParser }

func (p outsideWords) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := p.InlineParser.Parse(parent, block, pc)
	if mark, ok := node.(*parser.Delimiter); ok {
		// Chinese and Japanese have no spaces, so there emphasis does start between letters.
		insideWord := unicode.In(before, unicode.Digit, unicode.Latin, unicode.Greek, unicode.Cyrillic) || before == ')' || before == ']'
		unusual := mark.Char == '_' && mark.Length > 1 || mark.Char == '~' && mark.Length == 1
		mark.CanOpen = mark.CanOpen && !insideWord && !unusual
	}
	return node
}

// imagesAsLinks keeps a reply from making the browser fetch anything.
type imagesAsLinks struct{}

func (imagesAsLinks) Transform(doc *ast.Document, _ text.Reader, _ parser.Context) {
	var images []*ast.Image
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if image, ok := n.(*ast.Image); ok && entering {
			images = append(images, image)
		}
		return ast.WalkContinue, nil
	})
	for _, image := range images {
		link := ast.NewLink()
		link.Destination = image.Destination
		link.AppendChild(link, ast.NewString([]byte("image: ")))
		for image.HasChildren() {
			link.AppendChild(link, image.FirstChild())
		}
		image.Parent().ReplaceChild(image.Parent(), image, link)
	}
}

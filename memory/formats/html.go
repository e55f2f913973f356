package formats

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// attributesOf returns the way to look up the attributes of an opening tag.
func attributesOf(tag string) func(name string) string {
	tokens := html.NewTokenizer(strings.NewReader(tag))
	tokens.Next()
	attributes := tokens.Token().Attr
	return func(name string) string {
		for _, a := range attributes {
			if a.Key == name {
				return a.Val
			}
		}
		return ""
	}
}

var (
	emptyLines = regexp.MustCompile(`\n(?: *\n)+`)
)

// textOfHTML keeps the words, with a line for each paragraph, item and row.
func textOfHTML(source string) string {
	var text strings.Builder
	tokens, inside := html.NewTokenizer(strings.NewReader(source)), map[atom.Atom]bool{}
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		inside[token.DataAtom] = token.Type == html.StartTagToken
		switch {
		case token.Type != html.TextToken:
			text.WriteString(textOfTag(token))
		case inside[atom.Pre]:
			text.WriteString(token.Data)
		case !inside[atom.Script] && !inside[atom.Style]:
			writeWithSingleSpaces(&text, token.Data)
		}
	}
	paragraphs := emptyLines.Split(text.String(), -1)
	for i := range paragraphs {
		paragraphs[i] = strings.TrimRight(paragraphs[i], " ")
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

func writeWithSingleSpaces(out *strings.Builder, text string) {
	afterSpace := false
	for _, char := range []byte(text) {
		isSpace := char == ' ' || char == '\n' || char == '\t' || char == '\r' || char == '\f'
		if !isSpace {
			out.WriteByte(char)
		} else if !afterSpace {
			out.WriteByte(' ')
		}
		afterSpace = isSpace
	}
}

func textOfTag(tag html.Token) string {
	opens := tag.Type != html.EndTagToken
	switch tag.DataAtom {
	case atom.P, atom.Div, atom.Pre, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ul, atom.Ol, atom.Table, atom.Blockquote, atom.Hr:
		if !opens || tag.DataAtom != atom.P {
			return "\n\n"
		}
	case atom.Br, atom.Tr:
		if opens {
			return "\n"
		}
	case atom.Li:
		if opens {
			return "\n- "
		}
	case atom.Sup:
		if opens {
			return "^"
		}
	case atom.Td, atom.Th:
		if !opens {
			return " | "
		}
	}
	return ""
}

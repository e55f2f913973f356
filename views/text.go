package views

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"memplay/memory/text/prose"
)

func number(n int) string { return prose.Number(n) }

func count(n int, noun string) string { return prose.Count(n, noun) }

func excerpt(text string, n int) string { return prose.Excerpt(text, n) }

func signed(n int) string {
	switch {
	case n > 0:
		return "+" + number(n)
	case n < 0:
		return "−" + number(-n)
	}
	return "±0"
}

// sentence finishes an error's text. It leaves the case of a name such as top_p or ollama:llama3 alone.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "_:") && len(word) > 1 {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

// messageRange names the messages [from, to), counting from 1.
func messageRange(from, to int) string {
	if to-from == 1 {
		return "message " + number(to)
	}
	return "messages " + number(from+1) + "–" + number(to)
}

func duration(d time.Duration) string {
	if d < time.Millisecond {
		return "under 1 ms"
	}
	if d < time.Second {
		return strconv.FormatInt(d.Milliseconds(), 10) + " ms"
	}
	return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + " s"
}

// percent writes a share of 1 as an SVG length.
// A chart has hundreds, and rounding first spares FormatFloat its slow path.
func percent(share float64) string {
	return strconv.FormatFloat(math.Round(1e4*share)/100, 'f', -1, 64) + "%"
}

func windowTitle(page string) string { return page + " · Memory Playground" }

// clipped keeps a huge text from swamping the page.
func clipped(text string) string {
	const most = 32 << 10
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "\n… and " + count(len(text)-most, "more byte")
}

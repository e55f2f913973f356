package ui

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/text/prose"
)

// TokensInAndOut gives the size of a call.
func TokensInAndOut(c memory.Call) string {
	return prose.Number(c.InputTokens) + " in + " + prose.Number(c.OutputTokens) + " out"
}

// PriceTag follows a number of calls that are yet to be made, as in "up to 5 calls, for an estimated $0.02".
func PriceTag(prices cost.Prices, calls model.Expected) string {
	amount, isKnown := prices.Expected(calls)
	switch {
	case !isKnown:
		return ", at a price that is not known"
	case amount == 0:
		return ""
	}
	return ", for an estimated " + cost.Money(amount)
}

// Signed writes a difference with its sign.
func Signed(n int) string {
	switch {
	case n > 0:
		return "+" + prose.Number(n)
	case n < 0:
		return "−" + prose.Number(-n)
	}
	return "±0"
}

// Sentence finishes an error's text. It leaves the case of a name such as top_p or ollama:llama3 alone.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "_:") && len(word) > 1 {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

// MessageRange names the messages [from, to), counting from 1.
func MessageRange(from, to int) string {
	if to-from == 1 {
		return "message " + prose.Number(to)
	}
	return "messages " + prose.Number(from+1) + "–" + prose.Number(to)
}

// Duration writes a time to the precision that a person cares about.
func Duration(d time.Duration) string {
	if d < time.Millisecond {
		return "under 1 ms"
	}
	if d < time.Second {
		return strconv.FormatInt(d.Milliseconds(), 10) + " ms"
	}
	return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + " s"
}

// Percent writes a share of 1 as an SVG length.
// A chart has hundreds, and rounding first spares FormatFloat its slow path.
func Percent(share float64) string {
	return strconv.FormatFloat(math.Round(1e4*share)/100, 'f', -1, 64) + "%"
}

func windowTitle(page string) string { return page + " · Memory Playground" }

// Clipped keeps a huge text from swamping the page.
func Clipped(text string) string {
	const most = 32 << 10
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "\n… and " + prose.Count(len(text)-most, "more byte")
}

// Package jsonforms writes a JSON text in fewer tokens. Every string and number keeps its spelling, and every key its place.
package jsonforms

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// Compact removes the spaces from a JSON object or list. It returns any other text as it is.
func Compact(text string) string {
	compact, _ := compacted(text)
	return compact
}

func compacted(text string) (compact string, isJSON bool) {
	var out bytes.Buffer
	start := strings.TrimLeft(text, " \t\r\n")
	if !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") || json.Compact(&out, []byte(text)) != nil {
		return text, false
	}
	return out.String(), true
}

// tableKey marks a table. A text that has it already gets no tables, so that each can be read back.
const tableKey = `"$columns"`

// Table is Compact, and writes each list of two or more objects with the same keys as {"$columns":[…],"rows":[[…],…]}.
func Table(text string) string {
	compact, isJSON := compacted(text)
	if !isJSON || strings.Contains(compact, tableKey) {
		return compact
	}
	r := reader{rest: compact}
	return r.value().text
}

// value has its text with any tables in it. An object has the texts of its keys and their values too.
type value struct {
	text         string
	keys, values []string
}

// reader takes values from the start of some compact, valid JSON.
type reader struct{ rest string }

func (r *reader) take(n int) (taken string) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) value() value {
	switch r.rest[0] {
	case '{':
		return r.object()
	case '[':
		return value{text: listOrTable(r.members())}
	case '"':
		end := 1
		for ; r.rest[end] != '"'; end++ {
			if r.rest[end] == '\\' {
				end++
			}
		}
		return value{text: r.take(end + 1)}
	}
	return value{text: r.take(strings.IndexAny(r.rest, ",]}"))}
}

// members reads a list, or the keys and values of an object in turn.
func (r *reader) members() (members []value) {
	r.take(1)
	for r.rest[0] != ']' && r.rest[0] != '}' {
		if len(members) > 0 {
			r.take(1)
		}
		members = append(members, r.value())
	}
	r.take(1)
	return members
}

func (r *reader) object() (v value) {
	var pairs []string
	for pair := range slices.Chunk(r.members(), 2) {
		v.keys, v.values = append(v.keys, pair[0].text), append(v.values, pair[1].text)
		pairs = append(pairs, pair[0].text+":"+pair[1].text)
	}
	v.text = "{" + strings.Join(pairs, ",") + "}"
	return v
}

// listOrTable takes whichever is shorter.
func listOrTable(items []value) string {
	var texts, rows []string
	areAlike := len(items) > 1
	for _, item := range items {
		texts, rows = append(texts, item.text), append(rows, list(item.values))
		areAlike = areAlike && len(item.keys) > 0 && slices.Equal(item.keys, items[0].keys)
	}
	plain := list(texts)
	if !areAlike {
		return plain
	}
	if table := "{" + tableKey + ":" + list(items[0].keys) + `,"rows":` + list(rows) + "}"; utf8.RuneCountInString(table) < utf8.RuneCountInString(plain) {
		return table
	}
	return plain
}

func list(texts []string) string { return "[" + strings.Join(texts, ",") + "]" }

package jsonforms_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/text/jsonforms"
	"memplay/memory/text/jsonvalues"
)

// anyJSON favours lists of like objects, and the marks that a careless reader would trip on.
func anyJSON(t *rapid.T, depth int) string {
	key := rapid.SampledFrom([]string{`"identifier"`, `"a b"`, `"rows"`, `"x,\"}"`, `"é\\"`, `"2"`})
	object := func(keys []string) string {
		var pairs []string
		for _, k := range keys {
			pairs = append(pairs, k+" : "+anyJSON(t, depth-1))
		}
		return "{ " + strings.Join(pairs, ",\n") + "}"
	}
	switch kind := rapid.IntRange(0, min(3, 2*depth)).Draw(t, "kind"); kind {
	case 0:
		return rapid.SampledFrom([]string{`1.50`, `-1e400`, `12345678901234567890123`, `null`, `true`, `"a  \u00e9]"`, `""`, `[]`, `{}`}).Draw(t, "plain")
	case 1:
		return object(rapid.SliceOfN(key, 0, 3).Draw(t, "keys"))
	default:
		keys, items := rapid.SliceOfN(key, 0, 3).Draw(t, "keys"), make([]string, rapid.IntRange(0, 5).Draw(t, "items"))
		for i := range items {
			if items[i] = object(keys); kind == 3 && i == 2 {
				items[i] = anyJSON(t, depth-1)
			}
		}
		return "[ " + strings.Join(items, " , ") + " ]"
	}
}

// readBack writes a value's tables out as lists again. It is built on encoding/json, and shares no code with Table.
func readBack(raw json.RawMessage) string {
	var table struct {
		Columns []json.RawMessage   `json:"$columns"`
		Rows    [][]json.RawMessage `json:"rows"`
	}
	var parts []string
	if raw[0] == '{' && json.Unmarshal(raw, &table) == nil && table.Columns != nil {
		for _, row := range table.Rows {
			var pairs []string
			for i, cell := range row {
				pairs = append(pairs, string(table.Columns[i])+":"+readBack(cell))
			}
			parts = append(parts, "{"+strings.Join(pairs, ",")+"}")
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	if raw[0] != '{' && raw[0] != '[' {
		return string(raw)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	_, _ = decoder.Token()
	for decoder.More() {
		var key string
		if start := decoder.InputOffset(); raw[0] == '{' {
			_, _ = decoder.Token()
			key = strings.TrimPrefix(string(raw[start:decoder.InputOffset()]), ",") + ":"
		}
		var member json.RawMessage
		_ = decoder.Decode(&member)
		parts = append(parts, key+readBack(member))
	}
	return string(raw[:1]) + strings.Join(parts, ",") + string(raw[len(raw)-1:])
}

func TestBothFormsCanBeReadBack(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		text := "[" + anyJSON(t, 3) + "]\n"
		verify.Equal(t, jsonvalues.Of(jsonforms.Compact(text)), jsonvalues.Of(text))
		verify.Equal(t, readBack([]byte(jsonforms.Table(text))), jsonforms.Compact(text))
	})
}

func TestWhatBecomesATable(t *testing.T) {
	const like = `[{"identifier": 1, "quantity": 2.50}, {"identifier": 2, "quantity": null}, {"identifier": 3, "quantity": "a b"}]`
	for text, want := range map[string]string{
		like:                                 `{"$columns":["identifier","quantity"],"rows":[[1,2.50],[2,null],[3,"a b"]]}`,
		`{"$columns": ` + like + `}`:         `{"$columns":` + jsonforms.Compact(like) + `}`,
		`[{"a": 1}, {"a": 2}]`:               `[{"a":1},{"a":2}]`,
		`[{"a": 1}, {"a": 2}] and some more`: `[{"a": 1}, {"a": 2}] and some more`,
		` "only  text" `:                     ` "only  text" `,
	} {
		verify.Equal(t, jsonforms.Table(text), want)
	}
}

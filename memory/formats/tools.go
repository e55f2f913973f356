package formats

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
)

// callPairer gives an id to each call that has none, and finds the call of each result.
type callPairer struct {
	count int
	// open holds the latest calls that have no result yet, the oldest first.
	open []conversation.ToolCall
}

// mostOpenCalls bounds the search for a result's call.
const mostOpenCalls = 256

func (c *callPairer) made(call conversation.ToolCall) conversation.ToolCall {
	c.count++
	call.ID = cmp.Or(call.ID, "call_"+strconv.Itoa(c.count))
	c.open = append(c.open[max(0, len(c.open)+1-mostOpenCalls):], call)
	return call
}

// answered fills in what a result lacks of its call's id and name. Ids may repeat, so the nearest call with its id is the one.
// A result with no id answers the oldest open call, of its name if it has one.
func (c *callPairer) answered(result conversation.ToolCall) conversation.ToolCall {
	i := -1
	for j, call := range c.open {
		byName := result.ID == "" && i < 0 && (result.Name == "" || result.Name == call.Name)
		if call.ID == result.ID || byName {
			i = j
		}
	}
	if i < 0 {
		return result
	}
	call := c.open[i]
	c.open = slices.Delete(c.open, i, i+1)
	return conversation.ToolCall{ID: call.ID, Name: cmp.Or(result.Name, call.Name)}
}

// ReadSchemas returns a file's tools as compact JSON, or nothing if it has none. ShareGPT has the list inside a string.
func ReadSchemas(raw json.RawMessage) (string, error) {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	var list []json.RawMessage
	if blank(text) {
		return "", nil
	}
	if json.Unmarshal([]byte(text), &list) != nil {
		return "", errSchemas
	}
	if len(list) == 0 {
		return "", nil
	}
	schemas := compactJSON([]byte(text))
	if err := memory.CheckText(schemas); err != nil {
		return "", err
	}
	return schemas, nil
}

// schemasInPrompt is ReadSchemas without the tools whose loading is deferred, unless some messages show them to have been found.
func (b *turnBuilder) schemasInPrompt(raw json.RawMessage, messages []conversation.ChatMessage) (string, error) {
	var all []json.RawMessage
	if !bytes.Contains(raw, []byte(`"defer_loading"`)) || json.Unmarshal(raw, &all) != nil {
		return ReadSchemas(raw)
	}
	var loaded [][]byte
	for _, schema := range all {
		var tool struct {
			Name       string
			IsDeferred bool `json:"defer_loading"`
		}
		_ = json.Unmarshal(schema, &tool) // a schema of another shape is not deferred
		namesIt := func(m conversation.ChatMessage) bool {
			return slices.ContainsFunc(m.Calls(), func(c conversation.ToolCall) bool { return c.Name == tool.Name }) ||
				strings.Contains(m.Content, foundTool(tool.Name))
		}
		if tool.IsDeferred && !slices.ContainsFunc(messages, namesIt) {
			b.omit(omission{noun: "deferred tool", rest: " that no search has loaded"})
		} else {
			loaded = append(loaded, schema)
		}
	}
	return ReadSchemas(slices.Concat([]byte("["), bytes.Join(loaded, []byte(",")), []byte("]")))
}

// foundTool is the text of a search's reference to a deferred tool.
func foundTool(name string) string { return "[found the tool " + name + "]" }

// escapes matches a run of \u escapes, or an escaped backslash, which starts none.
var escapes = regexp.MustCompile(`\\\\|(?:\\u[[:xdigit:]]{4})+`)

// compactJSON writes valid JSON as a model reads it: with no spacing,
// and with characters in place of the escapes that Python writes for them.
func compactJSON(value []byte) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it has been parsed, or is absent
	return withoutEscapes(compact.String())
}

// withoutEscapes takes valid JSON, and leaves the escapes that it cannot do without.
func withoutEscapes(valid string) string {
	if !strings.Contains(valid, `\u`) {
		return valid
	}
	return escapes.ReplaceAllStringFunc(valid, func(escaped string) string {
		var text string
		_ = json.Unmarshal([]byte(`"`+escaped+`"`), &text) // the pattern matches only what decodes
		if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
			return escaped
		}
		return text
	})
}

const errSchemas = memory.InputError("it is not a list of schemas")

package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"memplay/memory"
)

// callPairer gives an id to each call that has none, and finds the call of each result.
type callPairer struct {
	count int
	// open holds the latest calls that have no result yet, the oldest first.
	open []memory.ToolCall
}

// mostOpenCalls bounds the search for a result's call.
const mostOpenCalls = 256

func (c *callPairer) made(call memory.ToolCall) memory.ToolCall {
	c.count++
	call.ID = cmp.Or(call.ID, "call_"+strconv.Itoa(c.count))
	c.open = append(c.open[max(0, len(c.open)+1-mostOpenCalls):], call)
	return call
}

// answered fills in what a result lacks of its call's id and name. Ids may repeat, so the nearest call with its id is the one.
// A result with no id answers the oldest open call, of its name if it has one.
func (c *callPairer) answered(result memory.ToolCall) memory.ToolCall {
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
	return memory.ToolCall{ID: call.ID, Name: cmp.Or(result.Name, call.Name)}
}

// readSchemas returns a file's tools as compact JSON, or nothing if it has none. ShareGPT has the list inside a string.
func readSchemas(raw json.RawMessage) (string, error) {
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
	var compact bytes.Buffer
	if len(list) > 0 {
		_ = json.Compact(&compact, []byte(text)) // it has just been parsed
	}
	return compact.String(), memory.CheckText(compact.String())
}

const errSchemas = memory.InputError("it is not a list of schemas")

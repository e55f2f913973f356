// Package jsonvalues lists the plain values in a JSON text, such as the arguments of a tool call.
package jsonvalues

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Value is a string, a number or a truth value, as text.
type Value struct {
	// Path leads to it, as in .flights[0].date.
	Path, Text string
}

// Of returns the values in the order of the text, without any null. A text that is not JSON is one value.
func Of(text string) []Value {
	if !json.Valid([]byte(text)) {
		return []Value{{Text: text}}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return appendNext(nil, decoder, "")
}

// appendNext reads the decoder's next value. Its text is valid, so no token fails.
func appendNext(values []Value, decoder *json.Decoder, path string) []Value {
	token, _ := decoder.Token()
	opening, isNested := token.(json.Delim)
	if token == nil {
		return values
	}
	if !isNested {
		return append(values, Value{Path: path, Text: fmt.Sprint(token)})
	}
	for i := 0; decoder.More(); i++ {
		step := fmt.Sprintf("[%d]", i)
		if opening == '{' {
			key, _ := decoder.Token()
			step = fmt.Sprint(".", key)
		}
		values = appendNext(values, decoder, path+step)
	}
	_, _ = decoder.Token()
	return values
}

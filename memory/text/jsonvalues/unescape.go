package jsonvalues

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Unescape reads the inside of a JSON string, even one that is unfinished or has raw line breaks.
func Unescape(text string) string {
	return strings.TrimSpace(escape.ReplaceAllStringFunc(text, func(escaped string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escaped+`"`), &plain) // the pattern admits only valid escapes
		return plain
	}))
}

var escape = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]`)

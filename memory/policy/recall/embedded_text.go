package recall

import (
	"strings"

	"memplay/memory"
)

// embeddedTokens of a text are embedded. Small embedders take no more, and some refuse the rest.
const embeddedTokens = 480

// EmbeddedText is what an embedder is sent for a text: its start, and never nothing.
func EmbeddedText(s *memory.Settings, text string) string {
	if len(text) > embeddedTokens {
		text = s.Encoding.Truncate(strings.ToValidUTF8(text[:min(len(text), 8*embeddedTokens)], ""), embeddedTokens)
	}
	if strings.TrimSpace(text) == "" {
		return "(empty)"
	}
	return text
}

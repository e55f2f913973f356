package memory

import (
	"slices"
	"strings"

	"memplay/memory/text/prose"
)

var firstPerson = strings.Fields("i im me my mine myself we our us 我 私")

func speaksOfUser(m *Message) bool {
	return m.Role == User && slices.ContainsFunc(firstPerson, func(word string) bool { return prose.ContainsPhrase(m.Folded(), word) })
}

// namedIn returns the notes on whatever the messages name, ordered by their latest change, the oldest first.
func (n *Notes) namedIn(messages []*Message) []Note {
	if n == nil || n.index.Load() == nil {
		return nil
	}
	return n.index.Load().namedIn(messages, n.depth)
}

func foldedText(messages []*Message) string {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(m.Folded() + "\n")
	}
	return text.String()
}

package views

import (
	"cmp"

	"memplay/memory/chat"
)

// Section is one of a chat's pages, as the end of its path.
type Section string

// The sections, in the order of the top bar.
const (
	InPlayground Section = ""
	InCompare    Section = "/compare"
	InTune       Section = "/tune"
)

var sections = []struct {
	Section
	label string
}{{InPlayground, "Playground"}, {InCompare, "Compare"}, {InTune, "Tune"}}

// ParseSection reads what the chats menu was opened from. Anything unknown is the playground.
func ParseSection(text string) Section {
	if s := Section(text); s == InCompare || s == InTune {
		return s
	}
	return InPlayground
}

func (s Section) of(h chat.Head) string { return ChatURL(h.ID) + string(s) }

func title(h chat.Head) string { return cmp.Or(h.Title, "Untitled chat") }

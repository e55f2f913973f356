package views

import (
	"cmp"

	"memplay/memory/chat"
	"memplay/memory/workshop/room"
)

// Section is a page, as the end of its path.
type Section string

// The pages of a chat.
const (
	InPlayground Section = ""
	InCompare    Section = "/compare"
	InTune       Section = "/tune"
)

// These pages belong to no chat of the person's.
const (
	inLessons  Section = "/lessons"
	inWatching Section = "/watching"
	inRoom     Section = "/present"
	inFollow   Section = "/chats/" + Broadcast
)

// Role is what someone is in a workshop.
type Role int

// The roles in a workshop. Outside one, a Role is 0.
const (
	Participant Role = iota + 1
	Presenter
)

// Bar is what the top bar shows of a workshop, or of watching.
type Bar struct {
	Role Role
	// Seat is the id of a participant's seat.
	Seat string
	// Allowance is nil if no budget applies.
	Allowance *room.Allowance
	// Broadcast is the id of the presenter's chat that the room is watching, and is told only to them.
	Broadcast string
	// IsWatching is true if the server forwards an application's calls.
	IsWatching bool
}

type link struct {
	Section
	label, url string
}

// links lead to the pages of the open chat or, if that is the zero Head, of the latest.
func (b Bar) links(open chat.Head) []link {
	links := []link{
		{Section: InPlayground, label: "Playground", url: "/playground"},
		{Section: InCompare, label: "Compare", url: "/compare"},
		{Section: InTune, label: "Tune", url: "/tune"},
	}
	for i := range links {
		if open.ID != "" {
			links[i].url = links[i].of(open)
		}
	}
	links = append(links, link{Section: inLessons, label: "Lessons", url: string(inLessons)})
	if b.IsWatching {
		links = append(links, link{Section: inWatching, label: "Watch", url: string(inWatching)})
	}
	switch b.Role {
	case Participant:
		return append(links, link{Section: inFollow, label: "Follow", url: string(inFollow)})
	case Presenter:
		return append(links, link{Section: inRoom, label: "Room", url: string(inRoom)})
	}
	return links
}

// ParseSection reads the name of a chat's page. Anything unknown is the playground.
func ParseSection(text string) Section {
	if s := Section(text); s == InCompare || s == InTune {
		return s
	}
	return InPlayground
}

func (s Section) of(h chat.Head) string { return ChatURL(h.ID) + string(s) }

func title(h chat.Head) string { return cmp.Or(h.Title, "Untitled chat") }

package ui

import (
	"cmp"

	"memplay/memory/chat"
	"memplay/memory/workshop/room"
)

const (
	// Broadcast stands for a chat's id in the addresses of the presenter's chat. No chat can have it.
	Broadcast = "~live"
	// NothingSeen is the revision of a follower who is waiting for a broadcast to start.
	NothingSeen = "0"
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
	InLessons  Section = "/lessons"
	InWatching Section = "/watching"
	InRoom     Section = "/present"
	InFollow   Section = "/chats/" + Broadcast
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
			links[i].url = links[i].Of(open)
		}
	}
	links = append(links, link{Section: InLessons, label: "Lessons", url: string(InLessons)})
	if b.IsWatching {
		links = append(links, link{Section: InWatching, label: "Watch", url: string(InWatching)})
	}
	switch b.Role {
	case Participant:
		return append(links, link{Section: InFollow, label: "Follow", url: string(InFollow)})
	case Presenter:
		return append(links, link{Section: InRoom, label: "Room", url: string(InRoom)})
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

// Of is the address of a chat's page.
func (s Section) Of(h chat.Head) string { return ChatURL(h.ID) + string(s) }

// Title is never empty.
func Title(h chat.Head) string { return cmp.Or(h.Title, "Untitled chat") }

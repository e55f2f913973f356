package workshop

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"rsc.io/qr"

	"memplay/memory/chat"
	"memplay/memory/text/prose"
	"memplay/memory/workshop/lessons"
	"memplay/memory/workshop/room"
	"memplay/views/ui"
)

// JoinURL is the link that brings its code along.
func JoinURL(origin, code string) string { return origin + "/join?code=" + url.QueryEscape(code) }

// OnlyThisMachine is a warning if nobody else can reach the origin, and otherwise empty.
func OnlyThisMachine(origin string) string {
	if strings.HasPrefix(origin, "http://127.") || strings.HasPrefix(origin, "http://[::1]") {
		return "Only this machine can reach that. For a room, add --addr :8080"
	}
	return ""
}

// Room is the presenter's page.
type Room struct {
	Code    string
	Budgets room.Budgets
	Bar     ui.Bar
	Origins []string
	Course  lessons.Course
	// Chats are the presenter's.
	Chats []chat.Head
	// Spent is by all participants, on real models.
	Spent  int
	Roster []Attendee
}

// Attendee is a participant, of whose chats the presenter sees only figures.
type Attendee struct {
	Seat     string
	Name     string
	Progress lessons.Progress
	Chats    []chat.Head
	Spent    int
}

func (a Attendee) totals() (turns, tokens int) {
	for _, h := range a.Chats {
		turns += h.Turns
		tokens += h.Tokens
	}
	return turns, tokens
}

func (a Attendee) lastSeen() string {
	switch {
	case len(a.Chats) == 0:
		return "not yet"
	case time.Since(a.Chats[0].Updated) < time.Minute:
		return "just now"
	}
	return humanize.Time(a.Chats[0].Updated)
}

func (r Room) whereIs(a Attendee) (lesson, step string) {
	n := r.Course.Number(a.Progress.Latest)
	if n == 0 {
		return "–", ""
	}
	l := r.Course[n-1]
	return fmt.Sprint(n, ". ", l.Title), ProgressLabel(l, a.Progress.Lessons[l.ID])
}

func spentOfBudget(spent, budget int) string {
	if budget == 0 {
		return prose.Number(spent)
	}
	return prose.Number(spent) + " / " + prose.Number(budget)
}

// qrCode returns the dark squares of text's code as an SVG path, with the view box that gives it its quiet border.
func qrCode(text string) (path, viewBox string) {
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return "", "0 0 1 1" // the page also shows the link as text
	}
	var squares strings.Builder
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				fmt.Fprintf(&squares, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return squares.String(), fmt.Sprint("-4 -4 ", code.Size+8, " ", code.Size+8)
}

package views

import (
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/model"
)

const turnsPerPage = 40

type bubble struct {
	id           string
	role         memory.Role
	text         string
	place        memory.Place
	status       string
	steps        []memory.Step
	agent        bool
	plain        bool // the user's text is no Markdown, and nor is the built-in model's, which quotes it
	tokens       int
	notes        []string
	turn         int
	startsWindow bool
	warning      string // about the turn that this reply ends
}

// recalledPlace only colours a message. In memory it is summarised or forgotten.
const recalledPlace memory.Place = "recalled"

var placeNames = map[memory.Place]string{
	memory.InWindow:   "in the window",
	memory.Pending:    "pending",
	memory.Summarized: "summarised", // which does not say that the summary kept it
	memory.Forgotten:  "forgotten",
}

// placeName calls a message forgotten only if no layer may bring some of it back.
func placeName(m memory.Memory, index int) string {
	place := m.Place(index)
	switch {
	case place != memory.Forgotten:
	case m.Recallable(index):
		return "can be recalled"
	case m.Noted(index):
		return "left to the notes"
	}
	return placeNames[place]
}

// hiddenTurns is how many turns stand before the first one shown.
func (p Playground) hiddenTurns() int {
	return max(0, p.turnNumber()-turnsPerPage*(1+p.View.Pages))
}

func (p Playground) earlierURL() string {
	p.View.Pages++
	return p.url()
}

func (p Playground) bubbles() (bubbles []bubble) {
	m, recalled := p.Memory(), p.recall().Recalled()
	for i := m.Transcript.End(p.hiddenTurns()); i < len(m.Transcript); i++ {
		msg, turn := m.Transcript[i], p.Chat.History[m.Transcript.TurnOf(i)-1]
		b := bubble{
			id: "message-" + strconv.Itoa(i+1), role: msg.Role, text: msg.Content, place: m.Place(i),
			tokens: m.Settings.Size(msg), turn: turn.Number(), startsWindow: i == m.WindowStart,
		}
		b.status = placeName(m, i)
		b.plain = msg.Role == memory.User || turn.Call.Model == memory.Builtin
		if slices.Contains(recalled, i) {
			b.place, b.status = recalledPlace, p.recalledWord()+" for turn "+number(p.turnNumber())
		}
		if msg.Role == memory.Assistant {
			b.notes = replyNotes(turn)
			b.steps = turn.Steps
			b.agent = turn.Before.Settings.Agent
			if turn == p.turn() {
				b.warning = turn.Notice()
			}
		}
		bubbles = append(bubbles, b)
	}
	return bubbles
}

func replyNotes(t *memory.Turn) []string {
	notes := []string{model.Label(t.Call.Model)}
	if t.Stopped {
		notes = append(notes, "stopped")
	}
	if t.Call.Truncated {
		notes = append(notes, "cut off at the reply limit")
	}
	return notes
}

func (p Playground) undoQuestion() string {
	question := "Remove the last message and its reply?"
	if edit := p.Chat.Edit(); edit != nil && edit.Covers > len(p.Chat.Last().Before.Transcript) {
		question += " Your edit of the summary covers them, so it goes too."
	}
	return question
}

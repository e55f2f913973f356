package views

import (
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/model"
)

const turnsPerPage = 40

type bubble struct {
	id      string
	role    memory.Role
	text    string
	place   memory.Place
	status  string
	steps   []memory.Step
	agent   bool
	tokens  int
	notes   []string
	turn    int
	opens   bool   // the recent window
	warning string // about the turn that this reply ends
}

// recalledPlace only colours a message. In memory it is summarised or forgotten.
const recalledPlace memory.Place = "recalled"

var placeNames = map[memory.Place]string{
	memory.InWindow:   "in the window",
	memory.Pending:    "pending",
	memory.Summarized: "in the summary",
	memory.Forgotten:  "forgotten",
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
	for i := 2 * p.hiddenTurns(); i < len(m.Transcript); i++ {
		msg, turn := m.Transcript[i], p.Chat.History[i/2]
		b := bubble{
			id: "message-" + strconv.Itoa(i+1), role: msg.Role, text: msg.Content, place: m.Place(i),
			tokens: m.Settings.Size(msg), turn: turn.Number(), opens: i == m.WindowStart,
		}
		if b.status = placeNames[b.place]; b.place == memory.Forgotten && m.Recallable(i) {
			b.status = "can be recalled"
		}
		if slices.Contains(recalled, i) {
			b.place, b.status = recalledPlace, "recalled for turn "+number(p.turnNumber())
		}
		if msg.Role == memory.Assistant {
			b.notes, b.steps, b.agent = replyNotes(turn), turn.Steps, turn.Before.Settings.Agent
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

package playground

import (
	"strconv"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

const turnsPerPage = 40

type bubble struct {
	id           string
	role         conversation.Role
	text         string
	place        memory.Place
	status       string
	steps        []memory.AgentStep
	agent        bool
	toolSteps    toolSteps // those that follow an input
	plain        bool      // the user's text is no Markdown, and nor is the built-in model's, which quotes it
	size         string
	notes        []string
	lostNeed     string
	turn         int
	startsWindow bool
	opens        conversation.Chat // the one that an input starts, if it is one of several
	warning      string            // about the turn that this reply ends
}

// recalledPlace only colours a message. In memory it is summarised or forgotten.
const recalledPlace memory.Place = "recalled"

// clearedPlace colours a tool's result that the prompt on show has cleared.
const clearedPlace memory.Place = "cleared"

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
	case index < m.Transcript.ChatStart():
		return "in an earlier chat"
	case policy.Recallable(m, index):
		return "can be recalled"
	case policy.Noted(m, index):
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

// bubbles has one for each input and each reply. The messages between those are the steps of the input's bubble.
func (p Playground) bubbles() (bubbles []bubble) {
	m, places := p.Memory(), p.messagePlaces()
	for n := p.hiddenTurns() + 1; n <= p.turnNumber(); n++ {
		turn, first, last := p.turnAt(n), m.Transcript.Start(n), m.Transcript.End(n)-1
		input := places.bubble(first)
		input.turn, input.plain, input.toolSteps = n, true, p.toolSteps(turn, places)
		input.opens = p.Memory().Transcript.ChatOpenedBy(n)
		bubbles = append(bubbles, input)
		if m.Transcript[last].UsesTools() {
			continue
		}
		reply := places.bubble(last)
		reply.turn, reply.plain, reply.notes = n, turn.LastRequest().Call.Model == memory.Builtin, replyNotes(turn)
		reply.lostNeed = p.lostNeedTag(last)
		reply.steps, reply.agent = turn.AgentSteps, turn.Before.Settings.Agent
		if turn == p.turn() {
			reply.warning = turn.Notice()
		}
		bubbles = append(bubbles, reply)
	}
	return bubbles
}

// messagePlaces says where each message stands in the memory on show.
type messagePlaces struct {
	memory memory.Memory
	// prompt is the one on show.
	prompt         memory.Prompt
	recalled       memory.Section
	recalledStatus string
}

func (p Playground) messagePlaces() messagePlaces {
	places := messagePlaces{memory: p.Memory(), prompt: p.prompt(), recalled: memory.Section{Quotes: p.recall().Recalled()}}
	places.recalledStatus = p.recalledWord() + " for turn " + prose.Number(p.turnNumber())
	return places
}

func (places messagePlaces) bubble(index int) bubble {
	m, msg := places.memory, places.memory.Transcript[index]
	b := bubble{
		id: "message-" + strconv.Itoa(index+1), role: msg.Role, text: msg.Content, place: m.Place(index),
		status: placeName(m, index), size: sizeText(m.Settings, msg), startsWindow: index == m.WindowStart,
	}
	if places.recalled.QuotesAny(index) {
		b.place, b.status = recalledPlace, places.recalledStatus
	} else if places.prompt.IsCleared(index) {
		b.place, b.status = clearedPlace, "cleared"
	} else if layer := places.quotingLayer(index); layer != nil && b.place == memory.Forgotten {
		b.place, b.status = recalledPlace, "sent in "+layer.Source
	}
	return b
}

// quotingLayer returns the layer that puts a message into the prompt on show, or nil.
func (places messagePlaces) quotingLayer(index int) *policy.Layer {
	for _, section := range places.prompt.Plan.Sections {
		if section.Part != policy.PartRecall && section.QuotesAny(index) {
			return policy.LayerOf(section.Part)
		}
	}
	return nil
}

func replyNotes(t *memory.Turn) []string {
	if t.Unanswered {
		return []string{"no request"}
	}
	notes := []string{model.Label(t.LastRequest().Call.Model)}
	if t.Stopped {
		notes = append(notes, "stopped")
	}
	if t.LastRequest().Call.CutByBudget {
		notes = append(notes, "cut off by the budget")
	} else if t.LastRequest().Call.Truncated {
		notes = append(notes, "cut off at the reply limit")
	}
	if t.LastRequest().Call.Filtered {
		notes = append(notes, "cut off by the provider's content filter")
	}
	return notes
}

func (p Playground) undoQuestion() string {
	if p.Chat.Memory.Transcript.InEmptyChat() {
		return "Go back to the chat before this one?"
	}
	question := "Remove the last message and its reply?"
	if edit := p.Chat.Edit(); edit != nil && edit.Covers > len(p.Chat.Last().Before.Transcript) {
		question += " Your edit of the summary covers them, so it goes too."
	}
	return question
}

func (p Playground) replayedNote() string {
	if p.Chat.Watched() {
		return "These turns are shown as the present settings would send them. “As recorded” shows what was sent."
	}
	return "Imported turns are shown as the present settings would send them."
}

func (p Playground) pastWording() string {
	if p.Chat.ShowsReplayed(p.turnNumber()) {
		return "as it would be with"
	}
	return "as it was then, with"
}

// sizeText is what a message adds to the window. It names a library's way of counting, which the prompt's real tokens do not match.
func sizeText(s *memory.Settings, msg *conversation.Message) string {
	switch n := s.Size(msg); s.Counting {
	case memory.CountEstimate:
		return prose.Count(n, "estimated token")
	case memory.CountContent:
		return prose.Count(n, "token") + " to LlamaIndex"
	default:
		return prose.Count(n, "token")
	}
}

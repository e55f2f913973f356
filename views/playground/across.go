package playground

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/policy/saved"
	"memplay/memory/text/english"
	"memplay/memory/text/prose"
	"memplay/views/prompts"
)

// showsAcross reports whether the page has the panel of memory across chats.
func (p Playground) showsAcross() bool {
	return p.Memory().Transcript.HasChats() || policy.RemembersAcrossChats(p.Memory())
}

// memoryCard is a saved memory as the panel shows it.
type memoryCard struct {
	saved.Memory
	// sent says which part of the prompt on show has it, and fate what has become of it. Either may be empty.
	sent, fate string
	isGone     bool
	origin     string
	turn       int
}

const mostMemoryCards = 60

// memoryCards lists those in the prompt on show first, and then the newest of the others. more counts the rest.
func (p Playground) memoryCards() (cards []memoryCard, more int) {
	m, sentIn := p.Memory(), p.sentMemories()
	all, others := policy.Memories(m), []memoryCard{}
	profile := policy.PickedFor(memory.Prompt{Memory: m}, policy.PartProfile)
	for one := range all.Latest() {
		card := memoryCard{Memory: one, sent: sentIn[sentMemory{source: one.Source, text: one.Text}], turn: m.Transcript.TurnOf(one.Source)}
		switch {
		case !one.IsStored():
		case card.sent != "" && len(cards) < mostMemoryCards:
			cards = append(cards, card.described(m, profile))
		case len(others) < mostMemoryCards:
			others = append(others, card.described(m, profile))
		default:
			more++
		}
	}
	return append(cards, others...), more
}

// sentMemory tells a memory across a change of settings, which may number them anew.
type sentMemory struct {
	source int
	text   string
}

func (p Playground) sentMemories() map[sentMemory]string {
	prompt, sentIn := p.prompt(), map[sentMemory]string{}
	all := policy.Memories(prompt.Memory)
	for part, words := range map[memory.Part]string{policy.PartSaved: "sent", policy.PartProfile: "in the profile"} {
		for _, number := range policy.PickedFor(prompt, part) {
			one := all.Get(number)
			sentIn[sentMemory{source: one.Source, text: one.Text}] = words
		}
	}
	return sentIn
}

func (c memoryCard) described(m memory.Memory, profile []int) memoryCard {
	c.origin = originOf(m.Transcript, c.Source)
	if c.Subject != saved.User {
		c.origin += ", about " + c.Subject
	}
	switch savedPolicy := policy.SavedPolicy.Get(*m.Settings); {
	case c.IsEnded && savedPolicy == policy.Dated:
		c.fate = "closed" + onDay(c.Until)
	case c.IsEnded && savedPolicy == policy.KeepBoth:
		c.fate = "kept beside a later one"
	case c.IsEnded:
		c.fate, c.isGone = "overwritten", true
	case savedPolicy == "off" && !slices.Contains(profile, c.Number):
		c.fate = "no room in the profile"
	case c.IsEdited:
		c.fate = "edited"
	}
	return c
}

// originOf says who said a message, and when.
func originOf(t conversation.Transcript, index int) string {
	origin := fmt.Sprint(speakerName(t[index].Role), ", chat ", t[:index].ChatNumber())
	if when := t.TimeOf(index); !when.IsZero() {
		origin += ", " + when.Format(english.DayLayout)
	}
	return origin
}

func onDay(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return " on " + t.Format(english.DayLayout)
}

// foundMessage is one that the search of past chats has put in the prompt on show.
type foundMessage struct {
	text, origin string
	turn         int
}

func (p Playground) foundMessages() (found []foundMessage) {
	prompt := p.prompt()
	t, indexes := prompt.Memory.Transcript, policy.PickedFor(prompt, policy.PartPastChats)
	for _, i := range indexes[:min(len(indexes), mostMemoryCards)] {
		found = append(found, foundMessage{text: prose.Excerpt(t[i].Content, 200), origin: originOf(t, i), turn: t.TurnOf(i)})
	}
	return found
}

// acrossNote says what there is to know when a layer has nothing to show, or is empty.
func (p Playground) acrossNote(cards, found int) string {
	m := p.Memory()
	switch searches := m.Step(string(policy.PartPastChats)) != nil; {
	case !policy.RemembersAcrossChats(m):
		return "Nothing from an earlier chat reaches this one. Tick a kind of memory, and ask again."
	case policy.Saves(m) && cards == 0 && p.savingBacklog() == "":
		return "Nothing has been saved. Tell it something about yourself."
	case searches && !m.Transcript.HasChats():
		return "There is no earlier chat to search yet."
	case searches && (p.showsNext() || p.Chat.Rebuilt() && !p.past()) && found == 0:
		return "Your next message will be searched for in the earlier chats."
	case searches && found == 0:
		return "The search of earlier chats put nothing in this prompt."
	}
	return ""
}

func (p Playground) savingBacklog() string {
	m := p.Memory()
	unread := m.Transcript.Turns() - m.Transcript.TurnsBefore(policy.SavedTo(m))
	if unread == 0 {
		return ""
	}
	return cmp.Or(policy.SavingWarning(*p.turn()), "Still to be read for memories: "+prose.Count(unread, "message")+" of yours.")
}

// offersLaterChat leaves a lesson to start its own.
func (p Playground) offersLaterChat() bool {
	return p.changeable() && !p.Chat.Watched() && !p.Memory().Transcript.InEmptyChat() && (p.Guide == nil || p.showsAcross())
}

// Survivals are the places in which a phrase is still stored.
type Survivals struct {
	Chat   *chat.Chat
	Phrase string
	Places []chat.Place
	// Others are the person's other stored chats that hold it.
	Others []chat.Head
	// IsRemoved is true if it has just been forgotten.
	IsRemoved bool
}

// around is the stretch of a text in which the phrase stands.
func (s Survivals) around(text string) string {
	return prompts.StyleMarking(s.Phrase).Around(text)
}

package conversation

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A transcript may hold all of one person's chats, oldest first. What the person did between two turns, such as starting another chat,
// is noted on the last message of the earlier one, so that it goes wherever the transcript does.

// Afterwards is what happened after a turn. Its JSON is part of the stored format.
type Afterwards struct {
	// NextChat is set if the turn is the last of its chat.
	NextChat    *NextChat    `json:"next_chat,omitempty"`
	Corrections []Correction `json:"corrections,omitempty"`
}

// NextChat has the time at which it starts, which is zero if that is not known.
type NextChat struct {
	Time time.Time `json:"time,omitzero"`
}

// Correction changes by hand what has been saved so far with the text Old. An empty New deletes that.
type Correction struct {
	Old string `json:"old"`
	New string `json:"new"`
}

func (a Afterwards) isZero() bool { return a.NextChat == nil && a.Corrections == nil }

// chatPlace says what a message and those before it have noted.
type chatPlace struct {
	// chatsEnded counts them. afterChat and afterCorrection are the indexes after the last messages with such notes, or 0.
	chatsEnded, afterChat, afterCorrection int
}

func (t Transcript) chatPlace() chatPlace {
	if len(t) == 0 {
		return chatPlace{}
	}
	return t[len(t)-1].inChats
}

// with takes in the next message, which ends at an index.
func (p chatPlace) with(m *Message, end int) chatPlace {
	if m.NextChat != nil {
		p.chatsEnded, p.afterChat = p.chatsEnded+1, end
	}
	if m.Corrections != nil {
		p.afterCorrection = end
	}
	return p
}

// ChatStart is the index at which the present chat starts. That is the chat of the next message, so it may be empty.
func (t Transcript) ChatStart() int { return t.chatPlace().afterChat }

// ChatNumber is that of the present chat, counted from 1.
func (t Transcript) ChatNumber() int { return t.chatPlace().chatsEnded + 1 }

// HasChats reports whether any chat has ended, so that the transcript is a person's.
func (t Transcript) HasChats() bool { return t.ChatStart() > 0 }

// InEmptyChat reports whether a chat has ended, and nothing has been said since.
func (t Transcript) InEmptyChat() bool { return t.HasChats() && t.ChatStart() == len(t) }

// Chat is the messages [From, To). Time is zero if its start is not known.
type Chat struct {
	Number, From, To int
	Time             time.Time
}

// ChatOf returns the one that has the message with an index, or that will have it.
func (t Transcript) ChatOf(index int) Chat {
	before := t[:index]
	c := Chat{Number: before.ChatNumber(), From: before.ChatStart(), Time: t.chatTime(before.ChatStart())}
	last, _ := slices.BinarySearchFunc(t, c.Number, func(m *Message, ended int) int { return m.inChats.chatsEnded - ended })
	c.To = min(last+1, len(t))
	return c
}

// ChatOpenedBy returns the one whose first turn has a number. It is the zero value for any other turn, and if there is only one chat.
func (t Transcript) ChatOpenedBy(turn int) (c Chat) {
	if start := t.Start(turn); t.HasChats() && t[:start].ChatStart() == start {
		return t.ChatOf(start)
	}
	return c
}

// Title has its number and its day.
func (c Chat) Title() string {
	if c.Time.IsZero() {
		return fmt.Sprint("Chat ", c.Number)
	}
	return fmt.Sprint("Chat ", c.Number, " · ", c.Time.Format("Mon 2 Jan 2006"))
}

// Chats lists them all. The last is the present one.
func (t Transcript) Chats() []Chat {
	chats := []Chat{t.ChatOf(0)}
	for len(chats) < t.ChatNumber() {
		chats = append(chats, t.ChatOf(chats[len(chats)-1].To))
	}
	return chats
}

func (t Transcript) chatTime(start int) (when time.Time) {
	if start > 0 {
		when = t[start-1].NextChat.Time
	}
	if start < len(t) {
		when = cmp.Or(when, t[start].Time)
	}
	return when
}

// TimeOf is that of the message with an index, or else of its turn, or else of its chat. It is zero if none is known.
func (t Transcript) TimeOf(index int) time.Time {
	return cmp.Or(t[index].Time, t.Input(t.TurnOf(index)).Time, t.chatTime(t[:index].ChatStart()))
}

// LatestTime is that of the last message, or of the present chat if that is empty.
func (t Transcript) LatestTime() time.Time {
	if t.ChatStart() == len(t) {
		return t.chatTime(len(t))
	}
	return t.TimeOf(len(t) - 1)
}

// CorrectedAt lists the indexes of the messages that corrections follow, in order.
func (t Transcript) CorrectedAt() (indexes []int) {
	for end := t.chatPlace().afterCorrection; end > 0; end = t[:end-1].chatPlace().afterCorrection {
		indexes = append(indexes, end-1)
	}
	slices.Reverse(indexes)
	return indexes
}

// Afterwards is what has happened since the last turn.
func (t Transcript) Afterwards() Afterwards {
	if len(t) == 0 {
		return Afterwards{}
	}
	return t[len(t)-1].Afterwards
}

// WithAfterwards returns a copy of t, which must have a turn, with another record of what has happened since the last.
func (t Transcript) WithAfterwards(a Afterwards) Transcript {
	start := t.StartOfLast(1)
	turn := Copies(t[start:])
	turn[len(turn)-1].Afterwards = a
	return slices.Clip(t[:start]).Append(turn...)
}

// Copies returns messages that may be appended to one transcript.
func Copies(messages []*Message) []*Message {
	copies := make([]*Message, len(messages))
	for i, m := range messages {
		copies[i] = m.Copy()
	}
	return copies
}

package formats

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
)

var person = Format{
	Name:   "One person's chats",
	Source: "A scenario with `chats` in place of `messages`",
	Kept:   "Every chat in order, with its `time`",
	holds:  func(o object) bool { return o.chats != nil }, read: single(readPerson),
}

const chatsKey = "chats"

const errUnfitChat = memory.InputError(`every one of a person's "chats" must have "messages", and a "time" if it has anything else`)

// isChatOfPerson tells a member of a person's list from a conversation that another program keeps under the same key.
func (o object) isChatOfPerson() bool {
	isOthers := func(key string) bool { return key != "time" && key != "open" }
	return o.listKey == openAIKey && (o.has("time") || !slices.ContainsFunc(o.keys, isOthers))
}

func readPerson(o object, b *turnBuilder) error {
	if len(o.messages) > 0 {
		return atLine(o.line, memory.InputError(`the file has both "chats" and "messages"; make those messages a chat of their own`))
	}
	if err := b.takeHead(o); err != nil {
		return err
	}
	var head struct {
		Time moment
		// Open is true for a last chat that is still going on.
		Open looseFlag
	}
	for i, chat := range o.chats {
		before := head.Time
		head.Time, head.Open = 0, false
		if err := decodeInto(chat.item, &head); err != nil {
			return err
		}
		var written struct{ Time json.RawMessage }
		_ = json.Unmarshal(chat.raw, &written) // it has just been decoded
		if head.Time == 0 && strings.Trim(string(written.Time), `"`) != "" && string(written.Time) != "null" {
			return atLine(chat.line, memory.Invalid(`chats[%d]: its "time" must be like "2026-03-02" or "2026-03-02T09:00:00Z"`, i))
		}
		if head.Time > 0 && head.Time < before {
			return atLine(chat.line, memory.Invalid("chats[%d] is earlier than the one before it; put the oldest first", i))
		}
		b.startChat(head.Time)
		if err := b.addListed(chat.messages); err != nil {
			return fmt.Errorf("chats[%d]: %w", i, err)
		}
	}
	if !head.Open && len(b.messages) > b.chatStart {
		b.startChat(0)
	}
	return nil
}

// startChat ends the present one, if anything has been said.
func (b *turnBuilder) startChat(when moment) {
	b.chatTime = when
	if len(b.messages) == 0 {
		b.started = cmp.Or(when, b.started)
		return
	}
	b.answerLastInput()
	b.last().logged.NextChat, b.chatStart = &conversation.NextChat{Time: when.asTime()}, len(b.messages)
}

func (b *turnBuilder) answerLastInput() {
	if last := b.last(); last != nil && last.role == conversation.User {
		b.source, b.time = len(b.places), 0
		b.open(conversation.Assistant)
	}
}

// savedChat is one of a person's, as a file has it.
type savedChat struct {
	Time     time.Time                   `json:"time,omitzero"`
	Open     bool                        `json:"open,omitempty"`
	Messages []conversation.SavedMessage `json:"messages"`
}

func savedChats(t conversation.Transcript) (chats []savedChat) {
	messages := t.Saved()
	for i := range messages {
		messages[i].NextChat = nil
	}
	for _, c := range t.Chats() {
		if c.From < c.To || !c.Time.IsZero() {
			chats = append(chats, savedChat{Time: c.Time, Open: c.To == len(t) && c.From < c.To && !t.InEmptyChat(), Messages: messages[c.From:c.To]})
		}
	}
	return chats
}

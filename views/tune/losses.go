package tune

import (
	"fmt"

	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/lab/inspection"
	"memplay/memory/policy"
	"memplay/views/ui"
)

// Replayed is one conversation of a collection, replayed under the settings that the plan picks.
type Replayed struct {
	Tuner
	Position     int
	Conversation collection.Conversation
	Replay       *lab.Replay
}

// openLabel says if opening the conversation changes the settings of a chat.
func (v Replayed) openLabel() string {
	if v.Study != nil && !policy.SameMemory(v.Replay.Result.Settings, v.Study.Chat.Settings) {
		return "Use these settings, and open it"
	}
	return "Open it in the playground"
}

// Losses is what such a conversation lost.
type Losses struct {
	Replayed
	inspection.Losses
}

// URLIn leads to the open fact's prompt in a chat that was made of the conversation.
func (v Losses) URLIn(chatID string) string {
	open := v.Open
	if open.Fact == nil || open.At == 0 {
		return ui.NextPromptURL(chatID)
	}
	return ui.ChatURL(chatID) + ui.View{Turn: open.Needed.Turn, Request: open.Needed.Request, Tab: ui.TabSent}.Query()
}

func (v Losses) url() string {
	return fmt.Sprint(v.path(), "/conversations/", v.Position+1, v.Plan.query())
}

func sourceName(m *conversation.Message) string {
	switch m.Role {
	case conversation.User:
		return "the user"
	case conversation.Tool:
		return "a tool's result"
	}
	return "the assistant"
}

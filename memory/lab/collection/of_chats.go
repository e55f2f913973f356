package collection

import (
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/model"
)

// OfChat returns a collection of one chat, which must have a turn. It is judged by the given probes, and shares the chat's
// cached answers and its bill. The finished replays are those of any earlier sweep with the same key.
func (l *Library) OfChat(owner *chat.Service, c *chat.Chat, probes []formats.Probe, prices cost.Prices, key lab.ReplayerKey) *Stored {
	s := &Stored{Head: c.Head, FinishedReplays: finishedIn(l.finishedOnChats, key), library: l}
	s.chats = []Conversation{conversationOf(c, c.Title, probes)}
	s.Survey.list(s.chats[0])
	s.Survey.HasProbes, s.KeepsInstructions, s.KeepsSchemas, s.Prices = true, true, true, prices
	s.useChats(owner, owner.Client(c))
	return s
}

// IsOfChats reports whether the conversations are chats: one that is being tuned, or the watched ones.
func (s *Stored) IsOfChats() bool { return s.chats != nil }

func (s *Stored) useChats(owner *chat.Service, client model.Client) {
	s.Client, s.Source, s.Scheduler = client, s.conversations, owner.Scheduler()
	s.billOf = func(c Conversation) bill { return owner.LabBill(c.ChatID) }
}

func conversationOf(c *chat.Chat, name string, probes []formats.Probe) Conversation {
	recorded := c.Recorded()
	s := &formats.Scenario{
		Title: c.Title, Instructions: recorded.Instructions, ToolSchemas: recorded.ToolSchemas,
		Transcript: recorded.Transcript, Probes: probes, Edit: c.Edit(), Watched: c.Recording,
	}
	for i := range s.Transcript {
		s.Sources = append(s.Sources, i)
	}
	return Conversation{Name: name, Scenario: s, ChatID: c.ID}
}

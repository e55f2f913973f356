package policy

import (
	"context"
	"fmt"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy/recall"
	"memplay/memory/text/english"
)

// PartPastChats is the share of a prompt that messages from earlier chats take.
const PartPastChats memory.Part = pastChatsName

const pastChatsName = "past-chats"

// PastChatsLimit bounds them.
var PastChatsLimit = ownWhole(Field{
	Name: "past_chats", Label: "Past chats", Help: "Tokens of messages found by searching the person's earlier chats; 0 is off",
	Max: 1_000_000, Unit: Tokens, Group: AcrossGroup, TryWithChats: []string{"0", "150", "500", "2000"},
})

// pastChats quotes the messages of earlier chats that are most like the input. It calls no model.
var pastChats = Step{
	Step:   memory.Step{Name: pastChatsName, LookUp: searchPastChats, Shape: withPastChats},
	Switch: PastChatsLimit,
	Layer: &Layer{
		Label: "Search", Explanation: "Search your earlier chats for messages like the new one", OnValue: "200",
		PartLabel: "From past chats", ShortLabel: "Chats", Source: "the search of past chats", IsAcrossChats: true,
	},
	NewDetails: newPicked(pastChatsName),
	WhyNotSent: whyNotFound,
}

func searchPastChats(ctx context.Context, roles memory.Roles, m memory.Memory, input *conversation.Message) *memory.Update {
	s, t := m.Settings, m.Transcript
	if !t.HasChats() {
		return nil
	}
	const shortMessage = 8 // tokens
	limit := PastChatsLimit.Number(s)
	q := memory.Query{Settings: s, Text: input.Content, History: t, To: t.ChatStart(), OfMessages: true, Most: max(fewestWeighed, limit/shortMessage)}
	space := roomFor(s, limit, "")
	var indexes []int
	for _, found := range roles.Retriever.Rank(ctx, q).Candidates {
		if fits := takeMessage(space, t, found.Turn); fits {
			indexes = append(indexes, found.Turn)
		}
		if space.isFull() {
			break
		}
	}
	return pickedBy(pastChatsName, indexes)
}

func takeMessage(space *room, t conversation.Transcript, index int) bool {
	return space.take(t[index].Count(space.settings.Encoding, conversation.Line), chatHeading(t.ChatOf(index)))
}

// chatHeading is one that stored turns refer to, so changing it rewrites their prompts.
func chatHeading(c conversation.Chat) string {
	if c.Time.IsZero() {
		return fmt.Sprintf("Quoted from chat %d:", c.Number)
	}
	return fmt.Sprintf("Quoted from chat %d, on %s:", c.Number, c.Time.Format(english.DayLayout))
}

// withPastChats adds a section for each chat that it quotes.
func withPastChats(p memory.Prompt) memory.Plan {
	plan := p.Plan
	for indexes := PickedFor(p, PartPastChats); len(indexes) > 0; {
		chat := p.Memory.Transcript.ChatOf(indexes[0])
		section := memory.Section{Part: PartPastChats, Heading: chatHeading(chat) + "\n"}
		for ; len(indexes) > 0 && indexes[0] < chat.To; indexes = indexes[1:] {
			section.Quotes = append(section.Quotes, memory.Span{From: indexes[0], To: indexes[0] + 1})
		}
		plan = plan.WithSection(section)
	}
	return plan
}

func whyNotFound(p memory.Prompt, index int, _ func(string) bool) Miss {
	s, t := p.Memory.Settings, p.Memory.Transcript
	if index >= t.ChatStart() {
		return ""
	}
	switch fitsAlone := takeMessage(roomFor(s, PastChatsLimit.Number(s), ""), t, index); {
	case p.Input == nil || !recall.Matches(p.Input.Content, t[index]):
		return NotFound
	case fitsAlone:
		return Outranked
	}
	return OverBudget
}

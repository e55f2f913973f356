package views

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/policy"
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
	// Opened is the key of the lost fact whose prompt is on show. Any other text stands for the first.
	Opened string
}

type lostFact struct {
	*lab.Fact
	cause lab.Cause
}

// lost lists the facts that were not kept, and which of them is open. That is the zero value if there are none.
func (v Losses) lost() (all []lostFact, open lostFact) {
	for i, result := range v.Replay.Probes {
		if !result.Kept {
			all = append(all, lostFact{Fact: v.Replay.Facts[i], cause: result.Cause})
		}
	}
	if len(all) > 0 {
		open = all[max(0, slices.IndexFunc(all, func(f lostFact) bool { return f.Key() == v.Opened }))]
	}
	return all, open
}

// URLIn leads to the open fact's prompt in a chat that was made of the conversation.
func (v Losses) URLIn(chatID string) string {
	_, open := v.lost()
	if open.Fact == nil || open.At == 0 {
		return NextPromptURL(chatID)
	}
	return ChatURL(chatID) + View{Turn: open.Needed.Turn, Request: open.Needed.Request, Tab: TabSent}.query()
}

func (v Losses) url() string {
	return fmt.Sprint(v.path(), "/conversations/", v.Position+1, v.Plan.query())
}

// openedLoss is Losses with what is worked out for its sheet.
type openedLoss struct {
	Losses
	all     []lostFact
	open    lostFact
	prompt  memory.Prompt
	style   promptStyle
	remarks string
	// source is the last earlier message that held the fact, and recorded the answer to its request. Either may be nil.
	source, recorded *conversation.Message
	sourceTurn       int
}

// LossSheet lists what the conversation lost, and shows the prompt that lacked one of those.
func LossSheet(v Losses) templ.Component {
	return prepared(func(ctx context.Context) templ.Component {
		loss := openedLoss{Losses: v}
		loss.all, loss.open = v.lost()
		if loss.open.Fact != nil {
			loss.findPrompt(ctx)
		}
		return lossSheet(loss)
	})
}

func (loss *openedLoss) findPrompt(ctx context.Context) {
	fact, timeline, t := loss.open.Fact, loss.Replay.Timeline(), loss.Conversation.Transcript
	before := len(t)
	if fact.At != 0 {
		turn := timeline.Turn(fact.Needed.Turn)
		before, loss.recorded = fact.At, t[fact.At]
		loss.remarks = strings.Join(policy.Remarks(*turn, turn.Request(fact.Needed.Request)), " ")
	}
	loss.prompt, loss.style = timeline.JudgedOn(ctx, fact), styleMarkingFact(fact, t)
	if said := fact.Mentions(before); len(said) > 0 {
		last := said[len(said)-1]
		loss.source, loss.sourceTurn = t[last], t.TurnOf(last)
	}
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

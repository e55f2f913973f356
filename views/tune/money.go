package tune

import (
	"path"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// missName says where a request is.
func (t Tuner) missName(r *cost.Request) string {
	if t.Study != nil {
		turn, request := t.Study.Chat.Memory.Transcript.RequestAt(r.Answer)
		return "Turn " + prose.Number(turn) + ", request " + prose.Number(request)
	}
	return prose.Excerpt(path.Base(t.Survey.Listed[r.Conversation].Name), 60) + ", message " + prose.Number(r.InFile)
}

// Miss is one request of a conversation that has been replayed.
type Miss struct {
	Replayed
	Request *cost.Request
	At      lab.Moment
}

// changeShown is how many characters of a changed text a sheet has.
const changeShown = 300

// explanation leaves out a changed text, which the sheet shows at length.
func (v Miss) explanation() string {
	if v.Request.HasChange() {
		return "The cache gives back nothing after the first change."
	}
	return v.Request.Explanation()
}

func (v Miss) prompt() memory.Prompt {
	turn := v.Replay.Turns[v.At.Turn-1]
	return turn.RequestPrompt(turn.Request(v.At.Request))
}

// URLIn leads to the request in a chat that was made of the conversation.
func (v Miss) URLIn(chatID string) string {
	return ui.ChatURL(chatID) + ui.View{Turn: v.At.Turn, Request: v.At.Request, Tab: ui.TabSent}.Query()
}

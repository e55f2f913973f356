package playground

import (
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/text/prose"
	"memplay/views/prompts"
)

// showsRecorded reports whether the prompts on show are those that an application sent.
func (p Playground) showsRecorded() bool { return p.Chat.Settings.IsRecorded() }

// showsUsersOwn reports whether the turn on show has a prompt that the user's application or command made.
func (p Playground) showsUsersOwn() bool {
	return p.turn() != nil && (p.showsRecorded() || p.Chat.Settings.IsCommand() && p.request().Sent != nil)
}

// Sent is the watched application's prompt that is on show. It is nil if that was not seen, and in any other view.
func (p Playground) Sent() *conversation.SentPrompt {
	if !p.showsRecorded() || p.turn() == nil {
		return nil
	}
	return p.turn().After.Transcript[p.request().Message].Sent
}

// mostChangedRows keeps the panel short. The Changes tab has every message.
const mostChangedRows = 4

func (p Playground) changesOfRequest() prompts.RequestChanges {
	if !p.showsUsersOwn() {
		return prompts.RequestChanges{}
	}
	return prompts.ChangesOfRequest(p.turnAt, p.turnNumber(), p.requestNumber())
}

// noChanges says why there is nothing to list.
func (p Playground) noChanges(c prompts.RequestChanges) string {
	switch {
	case prompts.IsUnseen(p.turn(), p.turn().RequestPrompt(p.request())):
		return "This request was not seen."
	case c.Cache == "":
		return "No request was seen just before this one."
	}
	return "No message left the prompt, and none was rewritten."
}

// lostNeedTag marks an answer that used a value which its prompt lacked. It is empty for any other.
func (p Playground) lostNeedTag(answer int) string {
	if values := p.Losses.WhenNeeded[answer]; values != nil {
		return "lost need: " + prose.Excerpt(strings.Join(values, ", "), 60)
	}
	return ""
}

// mostLostValues keeps the panel short.
const mostLostValues = 12

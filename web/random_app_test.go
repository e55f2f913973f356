package web_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"memplay/memory/conversation"
)

// randomApp is an application with some way of remembering, and some calls beside its replies. Its prompts are not in English.
type randomApp struct {
	t *rapid.T
	// window is the turns that it sends, or 0 for all. With summarizes, a summary stands for the others.
	window                          int
	isNamed, summarizes, retrieves  bool
	hasTools, retries, hasGaps      bool
	checksAnswers                   bool
	title, guard, rewrite, suggests moment
	// sideModel makes the side calls, and may be the one that replies.
	sideModel string

	users []*appUser
	calls []appCall
	count int
}

// moment is when a side call ends, as seen from the reply.
type moment int

const (
	never moment = iota
	beforeReply
	afterReply
)

type appUser struct {
	name    string
	said    []conversation.ChatMessage
	summary string
	// from is the index of the first message that is sent.
	from int
	// due are the calls of the turn in progress that have yet to be made.
	due []appCall
}

type appCall struct {
	session, model string
	sent           []conversation.ChatMessage
	hasTools       bool
	answer         conversation.ChatMessage
	// failsFirst is true if the provider refuses it once, and isUnseen if it is not recorded.
	failsFirst, isUnseen bool
}

const replyModel = "gpt-4o"

func drawApp(t *rapid.T) *randomApp {
	flag := func(name string) bool { return rapid.Bool().Draw(t, name) }
	when := func(name string, choices ...moment) moment { return rapid.SampledFrom(choices).Draw(t, name) }
	a := &randomApp{
		t: t, window: rapid.IntRange(0, 3).Draw(t, "window"), isNamed: flag("named"), summarizes: flag("summarizes"), retrieves: flag("retrieves"),
		hasTools: flag("tools"), retries: flag("retries"), hasGaps: flag("gaps"),
		checksAnswers: rapid.Bool().Draw(t, "checks answers"),
		title:         when("title", never, beforeReply, afterReply), guard: when("guard", never, beforeReply, afterReply),
		rewrite: when("rewrite", never, beforeReply), suggests: when("suggests", never, afterReply),
		sideModel: rapid.SampledFrom([]string{replyModel, "gpt-4o-mini"}).Draw(t, "side model"),
	}
	for i := range rapid.IntRange(1, 4).Draw(t, "users") {
		a.users = append(a.users, &appUser{name: fmt.Sprint("user ", i)})
	}
	for range rapid.IntRange(1, 60).Draw(t, "steps") {
		u := rapid.SampledFrom(a.users).Draw(t, "user")
		if len(u.due) == 0 {
			a.takeTurn(u, a.hasGaps && a.window == 0 && len(u.said) > 0 && flag("unseen"))
		}
		a.calls, u.due = append(a.calls, u.due[0]), u.due[1:]
	}
	for _, u := range a.users { // a gap can be filled only by a later request
		if a.hasGaps && len(u.said) > 0 {
			a.takeTurn(u, false)
		}
		a.calls = append(a.calls, u.due...)
	}
	return a
}

func say(role conversation.Role, text string) conversation.ChatMessage {
	return conversation.ChatMessage{Role: role, Content: text}
}

// unique returns words that no other text has.
func (a *randomApp) unique(words string) string {
	a.count++
	return fmt.Sprintf("%s %d", words, a.count)
}

func transcriptOf(messages []conversation.ChatMessage) string {
	var lines []string
	for _, m := range messages {
		lines = append(lines, string(m.Role)+": "+m.Message().Readable())
	}
	return strings.Join(lines, "\n")
}

func (a *randomApp) takeTurn(u *appUser, isUnseen bool) {
	input := a.unique("Gdzie jest moja paczka numer") + "?"
	if len(u.said) > 0 && rapid.IntRange(0, 3).Draw(a.t, "input") == 0 {
		input = "Tak"
	}
	add := func(model string, answer conversation.ChatMessage, sent ...conversation.ChatMessage) {
		call := appCall{model: model, sent: sent, answer: answer, isUnseen: isUnseen, failsFirst: a.retries && rapid.IntRange(0, 5).Draw(a.t, "fails") == 0}
		if a.isNamed {
			call.session = u.name
		}
		u.due = append(u.due, call)
	}
	aside := func(instructions, answer string, sent ...conversation.ChatMessage) {
		add(a.sideModel, say(conversation.Assistant, answer), append([]conversation.ChatMessage{say(conversation.System, instructions)}, sent...)...)
	}
	isFirst, asked := len(u.said) == 0, say(conversation.User, input)
	sideCalls := func(now moment) {
		if a.title == now && isFirst {
			aside("Nadaj rozmowie nazwę.", a.unique("Paczka"), say(conversation.User, "Wiadomość: \""+input+"\"\nNazwa:"))
		}
		if a.guard == now {
			aside("Oceń, czy to bezpieczne.", "SAFE", asked)
		}
		if a.checksAnswers && now == afterReply {
			aside("Sprawdź odpowiedź.", "OK", say(conversation.User, u.said[len(u.said)-1].Content))
		}
		if a.rewrite == now && !isFirst {
			aside("Przepisz pytanie.", a.unique("status przesyłki"), append(slices.Clone(u.said[u.from:]), asked)...)
		}
		if a.suggests == now {
			aside("Podpowiadasz pytania.", a.unique("Kiedy dotrze"), append(slices.Clone(u.said[u.from:]), say(conversation.User, "Co dalej?"))...)
		}
	}

	if from := a.windowStart(u); from > u.from && a.summarizes {
		summary := a.unique("Klient pytał o swoje paczki i wszystkie są już w drodze, stan")
		aside("Streszczasz rozmowy.", summary, say(conversation.User, "Dotąd: "+u.summary+"\n"+transcriptOf(u.said[u.from:from])))
		u.summary = summary
	}
	u.from = a.windowStart(u)
	sideCalls(beforeReply)
	reply := func(answer conversation.ChatMessage) {
		instructions := "Pomagasz klientom sklepu. " + u.summary
		if a.retrieves {
			instructions += "\nKontekst: " + a.unique("Regulamin, punkt")
		}
		add(replyModel, answer, append([]conversation.ChatMessage{say(conversation.System, instructions)}, u.said[u.from:]...)...)
		u.due[len(u.due)-1].hasTools, u.said = a.hasTools, append(u.said, answer)
	}
	u.said = append(u.said, asked)
	if a.hasTools && rapid.Bool().Draw(a.t, "calls a tool") {
		id := strings.ReplaceAll(a.unique("call_0123456789"), " ", "_")
		reply(conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "look", Arguments: "{}"}).Chat())
		u.said = append(u.said, conversation.NewResultMessage(id, "look", a.unique("w drodze")).Chat())
	}
	reply(say(conversation.Assistant, a.unique("Twoja paczka wyjechała z magazynu i dotrze do punktu")+"."))
	sideCalls(afterReply)
}

func (a *randomApp) windowStart(u *appUser) int {
	turns := 0
	for i, m := range slices.Backward(u.said) {
		if m.Role == conversation.User {
			turns++
		}
		if m.Role == conversation.User && turns == a.window {
			return i
		}
	}
	return 0
}

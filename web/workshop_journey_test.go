package web_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/workshop/room"
)

func TestBrowserPresenterAndTwoParticipants(t *testing.T) {
	s := newServer(t)
	s.create("", "My private note.")
	key := s.becomeWorkshop(room.Config{Budget: 150}).token
	s.meter()
	presenter := s.open("/present/" + key)
	presenter.sees("#join-code", "Blue-42")
	presenter.until(`location.pathname === "/present"`)

	// Ana follows the link. Ben goes to the address and types the code.
	ana, ben := s.open("/join?code=Blue-42"), s.open("/")
	ana.fill("#name", "<Ana>")
	ana.audit("joining")
	ana.follow("#join", ".lesson-cards")
	ben.fill("#code", "red"+kb.Enter)
	ben.sees(".failure", "not this workshop's code")
	ben.fill("#code", "blue42")
	ben.follow("#join", ".lesson-cards")
	ben.follow("#lesson-last-k button", "#guide")
	presenter.sees("#roster tr", "<Ana>")
	presenter.sees("#roster tr:last-child", "3. The last k exchanges step 1 of 4")
	presenter.audit("the room")

	ana.follow("#to-follow", "#off-air")
	presenter.follow("#new-chat", "#composer")
	presenter.click("#broadcast")
	presenter.sees("#broadcast", "Broadcasting")
	presenter.say(facts[0])
	ana.sees("#message-1", facts[0])
	presenter.choose("#strategy", "summary")
	ana.sees("#summary-text", "Ines")
	ana.lacks("#composer, #undo, #strategy, #edit-summary")
	ana.ready()
	ana.audit("following")

	ana.follow("#fork", "#composer")
	ana.say("My own secret is Zanzibar.")
	anas := eval[string](ana, "location.href")
	for _, other := range []*tab{ben, presenter} {
		other.visit(anas)
		other.sees("main", "no such chat")
	}
	ben.visit("http://" + s.addr + "/chats/c")
	ben.sees("main", "no such chat")

	ana.choose("#strategy", "none")
	ana.sees("#prompt-next", "")
	ana.choose("#model", memtest.Talker)
	ana.idle()
	ana.say("One.")
	ana.say("Two.")
	ana.sees("#allowance", "54 left")
	ana.fill("#input", "Three."+kb.Enter)
	ana.sees(".failure", "Your budget has 54 tokens left")
	ana.sees("#input", "Three.")
	ana.idle()
	ana.click("#go-on-free")
	ana.sees("#message-10", "built-in")

	presenter.visit("http://" + s.addr + "/present")
	presenter.sees("#roster tr", "96 / 150")
	if page := eval[string](presenter, "document.body.innerHTML"); strings.Contains(page, "Zanzibar") {
		t.Error("the presenter sees what Ana wrote")
	}
}

func TestBrowserAParticipantOnAPhone(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{})
	phone := s.open("/join?code=Blue-42")
	phone.do(chromedp.EmulateViewport(390, 740))
	phone.follow("#join", ".lesson-cards")
	phone.follow("#new-chat", "#composer")
	phone.choose("#model", memory.Builtin)
	phone.choose("#strategy", "summary")
	phone.idle()
	phone.say(facts[0])
	phone.sees("#to-memory", "the summary of 2 messages")
	phone.click("#to-memory")
	phone.until(`document.querySelector("#summary-text").getBoundingClientRect().top < innerHeight`)

	phone.choose("#model", memtest.Talker)
	phone.idle()
	s.provider.Script(memtest.Always(memtest.Refuse(http.StatusUnauthorized, "{}")))
	phone.fill("#input", "Hello."+kb.Enter)
	phone.sees(".failure", "tell the presenter")
	lesson := presenter.submit("POST", "/lessons/last-k").Header.Get("HX-Redirect")
	presenter.submit("PUT", "/broadcast", "chat", path.Base(lesson))
	phone.sees("#broadcast-began:popover-open", "A broadcast is on")
	phone.until(`(() => {
		const retry = document.querySelector("#retry")
		retry.scrollIntoView({block: "center"})
		const box = retry.getBoundingClientRect()
		return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === retry
	})()`)

	presenter.submit("POST", lesson+"/guide/run", "step", "0")
	presenter.submit("POST", lesson+"/guide/next", "step", "0")
	presenter.submit("POST", lesson+"/guide/run", "step", "1", "guess", "true")
	phone.follow("#follow-now", "#guide")
	phone.sees("#guide", "The presenter said yes")
}

func TestBrowserALessonFromStartToChallenge(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.open("/lessons")
	b.audit("the lessons")
	b.follow("#lesson-last-k button", "#guide")
	b.until(`getComputedStyle(document.querySelector("#window")).outlineStyle === "solid"`)
	b.click("#run-it")
	b.sees("#outcome", "will hold 4 messages")
	b.sees("#message-2", "scripted")
	next := func(standing string) {
		b.idle()
		b.click("#next-step")
		b.sees("#standing", standing)
	}
	next("step 2 of 4")
	b.audit("a prediction")
	b.click("#guess-no")
	b.sees("#verdict-line", "You said no, but the answer is yes.")
	b.sees("#message-8", "built-in")
	next("step 3 of 4")

	s.stop()
	s.start()
	b.visit("http://" + s.addr + "/lessons")
	b.sees("#lesson-last-k", "at step 3 of 4")
	b.follow("#lesson-last-k button", "#guess-no")
	b.click("#guess-no")
	b.sees("#verdict-line", "you were right")
	next("step 4 of 4")

	// Chatting on pushes the name out, so the last step cannot go as the script says.
	b.click("#hide-guide")
	b.sees("#show-guide", "")
	b.say("Nice weather today.")
	b.click("#show-guide")
	b.click("#guess-yes")
	b.sees("#off-script", "differently")
	b.lacks("#outcome .markdown")
	b.follow("#return-to-script", "#guess-yes")
	b.lacks("#off-script")
	b.click("#guess-yes")
	b.sees("#outcome .markdown", "")
	next("challenge")
	b.click("#run-it")
	b.sees("#goals li:not(.met)", "QX5530")
	b.idle()
	b.until(`document.querySelector("#finish").disabled`)
	b.fill("#k", "4"+kb.Tab)
	b.lacks("#goals li:not(.met)")
	b.audit("a challenge")
	b.click("#finish")
	b.sees("#outcome", "Challenge met")
	b.follow("#next-lesson", "#guide")
	b.sees("#guide h2", "Tokens, not turns")
	b.fitsAPhone()
	b.follow("#to-lessons", ".lesson-cards")
	b.sees("#course-progress", "1 of 16")
}

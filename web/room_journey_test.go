package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
	"memplay/memory/workshop/room"
)

func (s *server) openJoined(name string) *tab {
	b := s.open("/join?code=Blue-42")
	b.fill("#name", name)
	b.follow("#join", ".lesson-cards")
	return b
}

func TestBrowserFollowersSeeALessonAsItIsPresented(t *testing.T) {
	s := newServer(t)
	key := s.becomeWorkshop(room.Config{}).token
	presenter, ana := s.open("/present/"+key), s.openJoined("Ana")
	presenter.follow("#to-lessons", ".lesson-cards")
	presenter.follow("#lesson-no-memory button", "#guide")
	presenter.click("#broadcast")
	ana.follow("#follow-now", "#on-air")
	ana.sees("#standing", "step 1 of 3")
	ana.lacks("#run-it, #start-again, #broadcast-began")

	presenter.click("#run-it")
	presenter.sees("#outcome", "")
	presenter.idle()
	presenter.click("#next-step")
	ana.sees("#standing", "step 2 of 3")
	presenter.choose("#model", memtest.Talker)
	ana.sees("#prompt-next", "")
	ana.audit("following a lesson")

	s.provider.Script(memtest.Always(memtest.Stall("Once upon")))
	presenter.idle()
	presenter.click("#guess-no")
	ana.sees("#streaming", "Once upon")
	presenter.click("#stop")
	ana.lacks("#streaming")
	presenter.sees(".failure", "cannot settle this step")
	presenter.lacks("#outcome")
	s.provider.Script(nil)
	presenter.idle()
	presenter.click("#guess-no")
	presenter.sees("#outcome", "")
	presenter.sees("#message-4", "Reply")
	presenter.lacks("#message-6")
	presenter.idle()

	presenter.click("#large-type")
	presenter.follow("#start-again", "#run-it")
	presenter.sees("#broadcast", "Broadcasting")
	ana.sees("#standing", "step 1 of 3")
}

func TestBrowserAProjectedRoomStaysCurrentAndADraftEndsWithItsWorkshop(t *testing.T) {
	s := newServer(t)
	s.create("", "A chat to show.")
	presenter := s.becomeWorkshop(room.Config{})
	projector, ana := s.open("/present/"+presenter.token), s.openJoined("Ana")
	projector.choose("#broadcast-choice", "c")
	ana.sees("#broadcast-began", "broadcast")
	ana.click("#not-now")
	ana.follow("#to-playground", "#composer")
	ana.fill("#input", "a private draft")

	presenter.submit("DELETE", "/present")
	projector.until(`document.querySelector("#broadcast-choice").value === ""`)
	projector.sees("#roster", "Nobody has joined yet")
	ana.visit("http://" + s.addr + "/join?code=Blue-42")
	ana.follow("#join", ".lesson-cards")
	ana.follow("#to-playground", "#composer")
	ana.holds("")

	projector.click("#roster tbody button")
	projector.sees("#roster", "Nobody has joined yet")
	ana.fill("#input", "hello"+kb.Enter)
	ana.sees(".failure", "removed your seat")
}

func TestBrowserADoubleClickSkipsNoTeachingAndBackRereadsIt(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/lessons")
	b.follow("#lesson-no-memory button", "#guide")
	// The second click lands on whichever button has taken the first one's place.
	secondClick := func(selector string) {
		b.sees(selector, "")
		b.idle()
		b.until(
			`document.querySelector("` + selector + `")
				.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 2})) || true`,
		)
		b.idle()
	}
	b.click("#run-it")
	secondClick("#next-step")
	b.sees("#standing", "step 1 of 3")
	explanation := eval[string](b, `document.querySelector("#outcome").textContent`)
	b.click("#next-step")
	secondClick("#guess-yes")
	b.lacks("#outcome")

	b.click("#back")
	b.sees("#outcome", explanation)
	b.reload()
	b.sees("#standing", "step 1 of 3")
	b.click("#next-step")
	b.sees("#guess-yes", "")
}

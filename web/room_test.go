package web_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/workshop/room"
	"memplay/views/ui"
)

// browser keeps cookies, and reaches the router from an address of its choosing.
type browser struct {
	server  *server
	address string
	cookies map[string]*http.Cookie
}

func (s *server) browserAt(address string) *browser {
	return &browser{server: s, address: address, cookies: map[string]*http.Cookie{}}
}

func (b *browser) send(method, path, form string) (status int, body string) {
	request := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(form))
	request.RemoteAddr = b.address + ":4000"
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range b.cookies {
		request.AddCookie(cookie)
	}
	recorder := httptest.NewRecorder()
	b.server.router.ServeHTTP(recorder, request)
	response := recorder.Result()
	defer response.Body.Close()
	for _, cookie := range response.Cookies() {
		b.cookies[cookie.Name] = cookie
	}
	text, _ := io.ReadAll(response.Body) // a recorder cannot fail
	return response.StatusCode, string(text)
}

func (b *browser) join() (token string) {
	b.send("POST", "/join", "code=blue42&name=Ana")
	return b.cookies["memplay"].Value
}

func (s *server) seats() []room.Seat {
	s.t.Helper()
	seats, err := s.room.Seats(s.t.Context())
	must(s.t, err)
	return seats
}

func TestAParticipantComesBackFromAnotherAddress(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{})
	ana := s.browserAt("192.0.2.7")
	s.as(ana.join()).create("", "My cat is Miso.")
	ana.send("POST", "/lessons/last-k", "")

	// The new address has had so many wrong codes that nobody can join from it.
	for range 11 {
		s.browserAt("198.51.100.9").send("POST", "/join", "code=wrong")
	}
	ana.address = "198.51.100.9"
	for path, want := range map[string]string{"/chats/c": "My cat is Miso.", "/lessons": "at step 1 of 4"} {
		if status, page := ana.send("GET", path, ""); status != http.StatusOK || !strings.Contains(page, want) {
			t.Errorf("%s: got %d, without %q", path, status, want)
		}
	}
	if status, _ := ana.send("GET", "/join?code=blue42", ""); status != http.StatusSeeOther || len(s.seats()) != 1 {
		t.Errorf("the join link gave %d, and left the seats %+v", status, s.seats())
	}
}

func TestOneBrowserHasOneSeatAndOneBudget(t *testing.T) {
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{Budget: 150})
	s.meter()
	ana := s.browserAt("192.0.2.7")
	ana.send("GET", "/join", "")
	secret := ana.cookies["memplay_browser"].Value
	first := s.as(ana.join())
	first.create(`"model": "`+memtest.Talker+`", "strategy": "none"`, "One.", "Two.")

	// The second click of a double click leaves before the first has brought a seat.
	delete(ana.cookies, "memplay")
	again := ana.join()
	clear(ana.cookies)
	ana.send("POST", "/join", "code=blue42&browser="+url.QueryEscape(secret))
	overAPI := call[struct{ Token string }](first, http.StatusOK, "POST", "/api/join", `{"code": "blue42"}`).Token
	verify.Equal(t, again, first.token)
	verify.Equal(t, ana.cookies["memplay"].Value, first.token)
	verify.Equal(t, overAPI, first.token)
	verify.Equal(t, len(s.seats()), 1)

	removal := "/seats/" + s.seats()[0].ID
	if a := s.join("Ben").submit("DELETE", removal); a.StatusCode != http.StatusForbidden {
		t.Errorf("a participant removed a seat: %d", a.StatusCode)
	}
	if roster := presenter.submit("DELETE", removal).body; strings.Contains(roster, "Ana") || !strings.Contains(roster, "Ben") {
		t.Errorf("the roster is %s", roster)
	}
	call[struct{}](first, http.StatusUnauthorized, "GET", "/api/sessions/c", "")
	back := s.as(ana.join())
	back.create(`"model": "` + memtest.Talker + `", "strategy": "none"`)
	call[struct{}](back, http.StatusTooManyRequests, "POST", "/api/sessions/c/turns", `{"input": "Three."}`)
}

func TestTheLabSaysWhenABudgetRunsOut(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{Budget: 20})
	ana := s.join("Ana")
	ana.create(`"strategy": "summary"`, facts[0], facts[1])
	ana.submit("PATCH", "/chats/c/settings", "model", memtest.Talker)
	for path, fields := range map[string][]string{
		"/chats/c/tune":          {"confirm", "1000"},
		"/chats/c/compare/run":   {"confirm", "1000"},
		"/chats/c/compare/run?1": {"q", "Who am I?"},
		"/chats/c/facts/answers": nil,
	} {
		page := ana.submit("POST", path, fields...).body
		if !strings.Contains(page, "Your budget has 20 tokens left") || !strings.Contains(page, "You can still") ||
			strings.Contains(page, "Run again") {
			t.Errorf("%s ends in %s", path, page[max(0, len(page)-600):])
		}
	}
}

func TestAnOpenRoomPageGetsTheNewCode(t *testing.T) {
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{})
	s.room.Code = "" // so that each workshop makes one up
	presenter.submit("DELETE", "/present")
	state, err := s.room.State(t.Context())
	must(t, err)
	if update := presenter.submit("GET", "/present").body; !strings.Contains(update, ">"+state.Code+"<") ||
		!strings.Contains(update, `id="qr"`) {
		t.Errorf("%s is not in %s", state.Code, update)
	}
}

func TestAnImportThatEndsAfterItsSeatWasRemovedIsNotStored(t *testing.T) {
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{})
	s.join("Ana")
	seat := s.seats()[0]
	presenter.submit("DELETE", "/seats/"+seat.ID)
	_, _, err := seat.Chats().Import(t.Context(), &formats.Scenario{Transcript: memtest.Transcript("Hi", "Hello")})
	if !errors.Is(err, room.ErrNotJoined) {
		t.Errorf("got %v", err)
	}
}

func TestFollowersTurnToWhatThePresenterChoseAndNotToALateRedraw(t *testing.T) {
	s := newServer(t)
	s.create("", "My cat is Miso.")
	presenter := s.becomeWorkshop(room.Config{})
	ana := s.as(s.browserAt("192.0.2.7").join())
	follows := func(panel string) {
		t.Helper()
		if ana.page("/chats/"+ui.Broadcast).Find(panel).Length() == 0 {
			t.Errorf("the follower is not shown %s", panel)
		}
	}

	presenter.do("PUT", "/broadcast", "chat=c",
		"Content-Type", "application/x-www-form-urlencoded", "HX-Current-URL", "/chats/c?view=tokens")
	follows("#prompt-tokens")
	presenter.do("GET", "/chats/c?view=next", "", "HX-Request", "true", "HX-Source", "a#tab-next")
	follows("#prompt-next")
	presenter.do("GET", "/chats/c?view=tokens", "", "HX-Request", "true", "HX-Source", "span#address")
	follows("#prompt-next")
}

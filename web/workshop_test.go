package web_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"memplay/memory/memtest"
	"memplay/memory/workshop/room"
)

// becomeWorkshop restarts the server in that mode, and returns it as the presenter reaches it.
func (s *server) becomeWorkshop(config room.Config) *server {
	s.t.Helper()
	config.Code, config.Parallel = "Blue-42", max(1, config.Parallel)
	s.stop()
	s.workshop, s.addr = &config, "127.0.0.1:0"
	s.start()
	state, err := s.room.State(s.t.Context())
	must(s.t, err)
	return s.as(state.PresenterKey)
}

func (s *server) as(token string) *server {
	person := *s
	person.token = token
	return &person
}

func (s *server) join(name string) *server {
	s.t.Helper()
	return s.as(call[struct{ Token string }](s.as(""), http.StatusOK, "POST", "/api/join", `{"code": " blue 42", "name": "`+name+`"}`).Token)
}

// Every route is tried, so one that is added later is too.
func TestNobodyReachesAnothersChatOnAnyRoute(t *testing.T) {
	const secret = "My secret is Zanzibar."
	s := newServer(t)
	s.create(`"strategy": "summary"`, secret) // from before the workshop
	presenter := s.becomeWorkshop(room.Config{})
	ana, ben := s.join("Ana"), s.join("Ben")
	ana.create(`"strategy": "summary"`, secret)
	anas := strings.Split(ana.token, ".")[0]

	open := []string{"/healthz", "/join", "/api/join", "/present/:key"}
	// These also answer for a chat that has been deleted.
	needNoChat := []string{"/chats/:id/menu", "/chats/:id/messages/:message"}
	const form = "turn=1&step=0&input=x&title=x&text=x&covers=2&question=x&expect=x&lane=a&message=1&chat=c&limit=1"
	for _, route := range s.router.Routes() {
		if slices.Contains(open, route.Path) || strings.HasPrefix(route.Path, "/static/") {
			continue
		}
		for _, id := range []string{"c", anas + "%2Fc", "%2Fc", "~live"} {
			path := strings.NewReplacer(
				":id",
				id,
				":call",
				"1",
				":turn",
				"1",
				":step",
				"1",
				":job",
				"x",
				":lesson",
				"recall",
			).Replace(
				route.Path,
			) + "?" + form
			body := form
			if strings.HasPrefix(path, "/api/") {
				body = "{}"
			}
			send := func(as *server) answer {
				return as.do(route.Method, path, body, "Content-Type", "application/x-www-form-urlencoded", "HX-Request", "true")
			}
			mustRefuse := strings.Contains(route.Path, ":id") && id != "~live" && !slices.Contains(needNoChat, route.Path)
			if a := send(ben); strings.Contains(a.body, "Zanzibar") ||
				mustRefuse && a.StatusCode < 400 && !strings.Contains(a.body, "no such chat") {
				t.Errorf("%s %s: another participant got %d %.200s", route.Method, path, a.StatusCode, a.body)
			}
			for _, token := range []string{"", anas + ".00", "."} {
				if a := send(s.as(token)); a.StatusCode != http.StatusUnauthorized && a.Header.Get("HX-Redirect") != "/join" {
					t.Errorf("%s %s: a stranger got %d %.200s", route.Method, path, a.StatusCode, a.body)
				}
			}
		}
	}
	for _, owner := range []*server{presenter, ana} {
		if got := owner.session(); len(got.Messages) != 2 || got.Title != secret || got.Settings.Limit != 180 {
			t.Errorf("got %+v", got)
		}
	}
	for _, route := range [][2]string{{"GET", "/present"}, {"PUT", "/broadcast"}, {"PUT", "/budgets"}, {"DELETE", "/present"}, {"GET", "/present/" + ben.token}} {
		if a := ben.submit(route[0], route[1]); a.StatusCode != http.StatusForbidden {
			t.Errorf("%v: a participant got %d", route, a.StatusCode)
		}
	}
	if roster := presenter.do("GET", "/present", "").body; !strings.Contains(roster, "Ana") || strings.Count(roster, "Zanzibar") != 1 {
		t.Error("the presenter's page must name Ana, and have no title but the presenter's own")
	}
}

func TestABroadcastCanBeReadAndForkedButNotChanged(t *testing.T) {
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{})
	presenter.create(`"limit": 30`, facts[0], facts[1], "I regret saying Zanzibar.")
	presenter.submit("POST", "/chats/c/undo", "turn", "3")
	presenter.submit("PUT", "/broadcast", "chat", "c")
	ana, before := s.join("Ana"), presenter.session()
	for _, route := range s.router.Routes() {
		path := strings.NewReplacer(":id", "~live", ":call", "4", ":turn", "1", ":step", "1").Replace(route.Path)
		if !strings.Contains(route.Path, ":id") {
			continue
		}
		if a := ana.submit(route.Method, path, "turn", "2", "input", "x", "limit", "1", "title", "x"); strings.Contains(a.body, "Zanzibar") {
			t.Errorf("%s %s shows a turn that was undone", route.Method, path)
		}
	}
	if after := presenter.session(); fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("got %+v", after)
	}
	wantText(t, ana.page("/"), "#transcript", facts[1], "#open-chats", "fork at turn 2")
	wantText(t, ana.page("/chats/~live"), "#summary", "Ines")
	presenter.submit("DELETE", "/chats/c")
	wantText(t, ana.page("/chats/~live"), "main", "not broadcasting")
	presenter.create("", "A private chat with the same id.")
	wantText(t, ana.page("/chats/~live"), "main", "not broadcasting")
	wantText(t, presenter.page("/present"), "#roster td:nth-of-type(4)", "0")
}

func TestGuessingTheCodeIsLimited(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{})
	var statuses []int
	for range 11 {
		statuses = append(statuses, s.do("POST", "/api/join", `{"code": "red"}`).StatusCode)
	}
	if statuses[9] != http.StatusForbidden || statuses[10] != http.StatusTooManyRequests ||
		s.submit("POST", "/join", "code", "Blue-42").StatusCode != http.StatusTooManyRequests {
		t.Errorf("got %v", statuses)
	}
}

// meter has the provider use all the output that a request allows, up to 40 tokens, and adds up what it charges.
func (s *server) meter() *atomic.Int64 {
	var charged atomic.Int64
	s.provider.Script(func(r memtest.Request) http.HandlerFunc {
		var limits struct {
			Output int `json:"max_tokens"`
		}
		if json.Unmarshal(r.Body, &limits) != nil || r.IsEmbedding() {
			return nil
		}
		input, output := 4*len(r.Messages), min(40, limits.Output)
		charged.Add(int64(input + output))
		return memtest.Stream(memtest.Delta("Fine."), memtest.Finish("stop"), memtest.Usage(input, output), memtest.Done)
	})
	return &charged
}

func TestBudgetsHoldUnderConcurrentCallsAndARestart(t *testing.T) {
	for name, config := range map[string]room.Config{
		"your":       {Budget: 500, Parallel: 8},
		"the room's": {Budget: 500, RoomBudget: 900, Parallel: 8},
	} {
		s := newServer(t)
		presenter, charged := s.becomeWorkshop(config), s.meter()
		people := []*server{s.join("Ana"), s.join("Ben"), s.join("Cy")}
		var sending sync.WaitGroup
		for _, person := range people {
			for i := range 20 {
				id := fmt.Sprint("c", i)
				call[session](
					person,
					http.StatusCreated,
					"POST",
					"/api/sessions",
					`{"id": "`+id+`", "settings": {"model": "openai:talker", "strategy": "none"}}`,
				)
				sending.Go(func() { person.do("POST", "/api/sessions/"+id+"/turns", `{"input": "Hello."}`) })
			}
		}
		sending.Wait()
		limit := int64(cmp.Or(config.RoomBudget, 3*config.Budget))
		if spent := charged.Load(); spent > limit || spent < limit-3*70 {
			t.Errorf("%s budget: %d of %d were spent", name, spent, limit)
		}

		s.stop()
		s.start()
		if a := people[0].do("POST", "/api/sessions/c0/turns", `{"input": "Hello."}`); a.StatusCode != http.StatusTooManyRequests ||
			!strings.Contains(a.body, "budget has") {
			t.Errorf("%s budget, after a restart: %d %s", name, a.StatusCode, a.body)
		}
		people[0].create("", "The built-in model is free.")
		presenter.create(onProvider, "The presenter has no budget.")
	}
}

func TestEveryKindOfCallNeedsBudget(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{Budget: 5})
	ana := s.join("Ana")
	ana.create(`"limit": 20`, facts...)
	ana.submit("PATCH", "/chats/c/settings", "summarizer", memtest.Writer, "entities", "true", "recall", "50", "embedder", memtest.Embedder)
	for _, request := range [][]string{
		{"/turns", "input", "One more fact about Braga."}, {"/catch-up"}, {"/summary/preview"}, {"/tune", "confirm", "9999"},
		{"/compare/run", "confirm", "9999"}, {"/facts/answers?a.strategy=buffer&a.agent=true&a.model=" + memtest.Talker},
	} {
		if a := ana.submit("POST", "/chats/c"+request[0], request[1:]...); !strings.Contains(a.body, "budget has 5 tokens left") {
			t.Errorf("%s: got %d %.300s", request[0], a.StatusCode, a.body)
		}
	}
	if calls := s.provider.Requests(); len(calls) > 0 {
		t.Errorf("%d calls were made, the first %s", len(calls), calls[0].Body)
	}
}

func TestOnePersonsSweepLeavesTheOthersTheirTurns(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{})
	ana, ben := s.join("Ana"), s.join("Ben")
	if a := ana.do("POST", "/api/import", strings.Repeat("User: a\nAI: b\n", 2501)); a.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d %.200s", a.StatusCode, a.body)
	}
	ana.create(`"summarizer": "openai:writer", "limit": 900`, facts...)
	ben.create(onProvider)

	// Ana's first call is held until Ben is in the queue. With one place, his must then be the second.
	inQueue, held := make(chan struct{}), make(chan struct{})
	s.provider.Script(func(memtest.Request) http.HandlerFunc {
		if len(s.provider.Requests()) == 1 {
			close(held)
			<-inQueue
		}
		return nil
	})
	var sweeping sync.WaitGroup
	sweeping.Go(func() { ana.submit("POST", "/chats/c/tune", "strategies", "summary", "confirm", "99") })
	<-held
	ben.importBakery()
	stream := ben.stream("/chats/c/turns", "input=Hello")
	stream.Until("You are next")
	close(inQueue)
	stream.Until("event: ended")
	sweeping.Wait()
	if calls := s.provider.Requests(); len(calls) != 6 || !calls[1].IsReply() {
		t.Errorf("Ben's was not the second of %d calls", len(calls))
	}
}

func (s *server) stream(path, form string) memtest.Events {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, "http://"+s.addr+path, strings.NewReader(form))
	must(s.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // Listen does
	return memtest.Listen(s.t, response, err)
}

func TestANewWorkshopShutsOutTheOld(t *testing.T) {
	s := newServer(t)
	presenter, ana := s.becomeWorkshop(room.Config{Budget: 500}), s.join("Ana")
	ana.create(onProvider, "My secret is Zanzibar.")
	presenter.create("", "Mine stays.")
	presenter.submit("DELETE", "/present")
	wantText(t, presenter.page("/present"), "#roster", "0 participants", "#room-spent", "0 tokens", "#broadcast-choice", "Mine stays.")
	if a := ana.do("GET", "/api/sessions/c", ""); a.StatusCode != http.StatusUnauthorized {
		t.Errorf("got %d", a.StatusCode)
	}
	s.stop()
	if database, _ := os.ReadFile(s.db); strings.Contains(string(database), "Zanzibar") {
		t.Error("the old chat is still in the database")
	}
}

func TestACallWithoutTheProvidersCountIsStillCharged(t *testing.T) {
	s := newServer(t)
	presenter, ana := s.becomeWorkshop(room.Config{Budget: 700}), s.join("Ana")
	ana.create(onProvider + `, "strategy": "summary"`)
	thoughts := append([]string{memtest.Delta("<think>")}, slices.Repeat([]string{memtest.Delta("hm ")}, 299)...)
	s.provider.Script(memtest.Always(memtest.Stream(thoughts...)))
	ana.do("POST", "/api/sessions/c/turns", `{"input": "Hello."}`)
	wantText(t, presenter.page("/present"), "#roster", "341 / 700")

	// A summary that the budget cuts short is not taken for the answer.
	s.provider.Script(memtest.OnSummary(memtest.Stream(memtest.Delta("Half. A sum"), memtest.Finish("length"), memtest.Done)))
	if turn := ana.turn("Hello."); turn.Memory.Summary != "" || !strings.Contains(turn.Warning, "budget allowed too few") {
		t.Errorf("got %+v", turn)
	}
}

func TestOnlyItsOwnerStopsAJob(t *testing.T) {
	s := newServer(t)
	s.becomeWorkshop(room.Config{})
	ana, ben, goOn := s.join("Ana"), s.join("Ben"), make(chan struct{})
	ana.create(onProvider)
	s.provider.Script(memtest.Always(func(w http.ResponseWriter, r *http.Request) {
		memtest.Stream(memtest.Delta("Once "))(w, r)
		<-goOn
		memtest.Say("upon a time.")(w, r)
	}))
	stream := ana.stream("/chats/c/turns", "input=Go")
	stop := regexp.MustCompile(`/jobs/\w+/stop`).FindString(stream.Until("Once"))
	if a := ben.submit("POST", stop); a.StatusCode != http.StatusNoContent {
		t.Fatalf("POST %q answered %s", stop, a.Status)
	}
	close(goOn)
	stream.Until("upon a time.")
}

func TestABrowserThatStopsReadingGivesUpItsPlace(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.becomeWorkshop(room.Config{})
	ana, ben := s.join("Ana"), s.join("Ben")
	ana.create(onProvider)
	ben.create(onProvider)
	s.provider.Script(memtest.Always(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			memtest.Stream(memtest.Delta(strings.Repeat("\"'&\n", 50)))(w, r)
			time.Sleep(5 * time.Millisecond)
		}
	}))
	ana.stream("/chats/c/turns", "input=Go").Until("&amp;")
	s.provider.Script(nil)
	ben.turn("Hello.")
}

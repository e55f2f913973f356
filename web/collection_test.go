package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/memtest"
	"memplay/memory/workshop/room"
)

func (s *server) importCollection(text string) (path string) {
	s.t.Helper()
	imported := s.submit("POST", "/import", "text", text, "conversation", "all")
	path = imported.Header.Get("HX-Redirect")
	if !strings.HasPrefix(path, "/collections/") {
		s.t.Fatalf("got %d: %s", imported.StatusCode, imported.body)
	}
	return path
}

func TestBrowserGoesFromACollectionToTheRequestOfALostNeed(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.click("#open-import")
	b.upload(writeFile(t, "orders.jsonl", memtest.Orders(0, 3, 1)+"{broken\n"+memtest.Order(5, 0)))
	b.click("#import-all")
	b.follow("#import-submit", "#best")
	b.sees("#collection", "4 conversations")
	b.sees("#skipped", "1 conversation")
	b.sees("#best", "taken to be full history")
	b.click("#what-to-try > summary")
	b.fill("#current", "Window k=1"+kb.Enter)
	b.sees("#against-current", "keep 2 more needs")
	b.idle()
	b.audit("a collection")

	b.until(`[...document.querySelectorAll(".dot g")].find(dot => dot.textContent.startsWith("Last k exchanges · k = 2:"))
		.dispatchEvent(new MouseEvent("click", {bubbles: true})) || true`)
	b.sees("#shortfalls", "1 conversation lost something (1 dropped)")
	b.reload()
	b.sees("#shortfalls", "1 conversation lost something")
	b.sees("#check-command", "--strategy window --k 2 --target 75")
	b.click("#shortfalls button")
	b.sees("#sheet-heading", "orders.jsonl#2")
	b.sees("#loss-cause", "Dropped.")
	b.sees("#loss-source mark", "ORD-0002")
	b.sees("#loss-use", "calls cancel")
	b.sees("#loss-prompt", "Cancel it.")
	b.lacks("#loss-prompt mark")
	b.audit("a loss")
	b.fitsAPhone()

	b.follow("#open-as-chat", "#prompt-caption")
	b.sees("#prompt-caption", "turn 5, request 1")
	b.sees("#k", "2")
	b.click("#open-chats")
	b.follow("#collections a", "#best")
	b.follow("#delete-collection", "#input")
}

func TestBrowserTakesSeveralFilesAsACollection(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.open("/")
	b.click("#open-import")
	b.upload(writeFile(t, "a.json", memtest.Order(1, 0)), writeFile(t, "b.json", "{broken"), writeFile(t, "c.jsonl", memtest.Orders(1, 2)))
	b.sees("#collection", "3 conversations")
	b.sees("#skipped", "1 conversation")

	b.visit("http://" + s.addr)
	b.click("#open-import")
	b.sees("#import-file", "")
	const drop = `(() => {
		const dataTransfer = new DataTransfer();
		for (const name of ["logs/a.json", "logs/b.json", "logs/photo.png"]) dataTransfer.items.add(new File([%q], name));
		document.getElementById("import").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
		return true;
	})()`
	b.until(fmt.Sprintf(drop, memtest.Order(1, 0)))
	b.sees("#collection", "2 conversations")
	b.sees("body", "logs/photo.png: It is left out")
}

func TestACollectionKeepsALargeConversation(t *testing.T) {
	s := newServer(t)
	large := strings.Replace(memtest.Order(2, 0), `{\"order\"`, strings.Repeat("log line. ", 450_000)+`{\"order\"`, 1)
	path := s.importCollection(memtest.Order(1, 0) + "\n" + large)
	s.stop()
	s.start()
	if csv := s.do("GET", path+"/csv?strategies=buffer", "").body; len(large) < 4<<20 || !strings.Contains(csv, "buffer,,,,2,2,") {
		t.Errorf("got %s", csv)
	}
}

func TestACollectionOutlastsARestartAndGoesWhenItIsDeleted(t *testing.T) {
	s := newServer(t)
	path := s.importCollection(memtest.Orders(0, 3))
	s.stop()
	s.start()
	if csv := s.do("GET", path+"/csv?strategies=window&ks=1,4", "").body; strings.Count(csv, "\n") != 3 || !strings.Contains(csv,
		"window,,4,,2,2,") {
		t.Errorf("got %s", csv)
	}
	for target, status := range map[string]int{
		path + "/conversations/3?strategies=buffer&pick=buffer,180,3,256": http.StatusBadRequest,
		path + "/conversations/2?strategies=buffer&pick=buffer,180,3,256": http.StatusOK,
		path + "/conversations/2?pick=other":                              http.StatusBadRequest,
		path + "?current=nonsense":                                        http.StatusBadRequest,
		strings.Replace(path, "collections", "chats", 1):                  http.StatusNotFound,
	} {
		if got := s.do("GET", target, ""); got.StatusCode != status {
			t.Errorf("%s answers %d", target, got.StatusCode)
		}
	}
	s.submit("DELETE", path)
	if gone := s.do("GET", path, ""); gone.StatusCode != http.StatusNotFound {
		t.Errorf("after it is deleted it answers %d", gone.StatusCode)
	}
	if refused := s.submit("POST", "/import", "text", "{nothing", "conversation", "all"); !strings.Contains(refused.body, "could be read") {
		t.Errorf("got %s", refused.body)
	}
}

func TestASweepOfACollectionAsksBeforeItSpends(t *testing.T) {
	s := newServer(t)
	s.direct = true
	s.stop()
	s.start()
	s.create("")
	s.submit("POST", "/chats/c/connect", "model", "builtin", "summarizer", memtest.Writer)
	path, tested := s.importCollection(memtest.Orders(0, 1)), len(s.provider.Requests())
	sweep := func(confirmed string) (stream string, calls int) {
		stream = s.submit("POST", path, "strategies", "buffer,summary", "confirm", confirmed).body
		return stream, len(s.provider.Requests()) - tested
	}
	if stream, calls := sweep("4"); calls > 0 || !strings.Contains(stream, "up to 5 calls") || !strings.Contains(stream, "The verdict so far") {
		t.Errorf("%d calls were made, with\n%s", calls, stream)
	}
	var once sync.Once
	s.provider.Script(func(memtest.Request) http.HandlerFunc {
		once.Do(func() { // a kill at this moment must leave the call on the bill
			if page := s.do("GET", path+"?strategies=buffer", ""); !strings.Contains(page.body, "have made 1 call") {
				t.Error("the first call is not noted while it runs")
			}
		})
		return nil
	})
	sweep("5")
	opened := s.submit("POST", path+"/conversations/2", "strategies", "buffer,summary", "current", "summary", "pick", "current")
	id := strings.Split(strings.TrimPrefix(opened.Header.Get("HX-Redirect"), "/chats/"), "?")[0]
	if got := call[session](s, http.StatusOK, "GET", "/api/sessions/"+id, ""); !strings.HasPrefix(got.Memory.Summary, "Summary ") {
		t.Errorf("it opened without the summaries that were paid for: %+v", got.Memory)
	}
	s.stop()
	s.start()
	if page := s.do("GET", path+"/csv?strategies=buffer", ""); page.StatusCode != http.StatusOK {
		t.Fatal(page.body)
	}
	if stream, calls := sweep(""); calls != 5 || !strings.Contains(stream, "have made 5 calls") {
		t.Errorf("%d calls were made, with\n%s", calls, stream)
	}
}

func TestBrowserALinkToAResultKeepsItSelected(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.open(s.importCollection(memtest.Orders(0, 3)) + "?strategies=buffer,window&pick=buffer,180,3,256")
	b.sees("#best", "")
	b.idle()
	b.sees("#tuning", "Selected")
	b.until(`location.search.includes("pick=")`)
}

func TestBrowserAPaidSweepKeepsThePickedResult(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"strategy": "buffer", "summarizer": "`+memtest.Writer+`"`, facts...)
	b := s.open("/chats/c/tune?pick=token,60,3,256&strategies=buffer,token,summary&limits=60")
	b.sees("#needs-calls", "to real models")
	b.idle()
	b.click("#make-calls")
	b.lacks("#needs-calls")
	b.idle()
	b.until(`new URLSearchParams(location.search).get("pick") === "token,60,3,256"`)
}

func TestParticipantsHaveNoCollections(t *testing.T) {
	s := newServer(t)
	presenter := s.becomeWorkshop(room.Config{})
	path := presenter.importCollection(memtest.Orders(0, 1))
	ana := s.join("Ana")
	ana.create("")
	for _, route := range s.router.Routes() {
		if rest, isOurs := strings.CutPrefix(route.Path, "/collections/:id"); isOurs {
			if got := ana.do(route.Method, path+rest, ""); got.StatusCode != http.StatusForbidden {
				t.Errorf("%s %s answers %d", route.Method, route.Path, got.StatusCode)
			}
		}
	}
	shown := ana.submit("POST", "/import", "text", memtest.Orders(0, 1)).body + ana.do("GET", "/chats/c/menu", "").body
	taken := ana.submit("POST", "/import", "text", memtest.Orders(0, 1), "conversation", "all")
	if strings.Contains(shown, "ollection") || taken.StatusCode != http.StatusForbidden {
		t.Errorf("an import of all answers %d, after\n%s", taken.StatusCode, shown)
	}
}

func TestAFactIsTrackedAtARequestOrForbidden(t *testing.T) {
	s := newServer(t)
	s.create(`"strategy": "window", "k": 1`, "We meet at the mill.", "No, at the station.", "Where do we meet?")
	track := func(fields ...string) answer { return s.submit("POST", "/chats/c/facts", fields...) }
	track("expect", "mill", "turn", "2")
	track("expect", "mill", "turn", "3")
	track("expect", "station", "forbid", "mill", "turn", "3", "request", "1")
	track("forbid", "mill", "turn", "2")
	statuses := func() string { return s.page("/chats/c").Find("#facts .fact-status").Text() }
	if got := statuses(); got != "window"+"lost at turn 3"+"window"+"still there" {
		t.Errorf("the facts are %q", got)
	}
	for _, bad := range []answer{track("expect", "x", "turn", "4"), track("expect", "x", "turn", "2", "request", "2"), track("turn", "2")} {
		if bad.StatusCode != http.StatusBadRequest {
			t.Errorf("got %d: %s", bad.StatusCode, bad.body)
		}
	}
	again := call[session](s, http.StatusCreated, "POST", "/api/import", s.do("GET", "/chats/c/export", "").body)
	if got := s.page("/chats/" + again.ID).Find("#facts .fact-status").Text(); got != statuses() {
		t.Errorf("after an export they are %q", got)
	}
	s.submit("POST", "/chats/c/undo", "turn", "3")
	if got := statuses(); got != "window"+"still there" {
		t.Errorf("after their turn is undone they are %q", got)
	}
}

func TestTheMapOfManyFactsShowsTheLostOnes(t *testing.T) {
	probes := ""
	for i := range 45 {
		probes += fmt.Sprintf(`{"question": "Question %d?", "expect": ["Porto"]},`, i)
	}
	s := newServer(t)
	imported := call[struct{ ID string }](s, http.StatusCreated, "POST", "/api/import", `{"settings": {"strategy": "window", "k": 1},
		"messages": [{"role": "user", "content": "I am Zed."}, {"role": "assistant", "content": "Hi."},
			{"role": "user", "content": "I live in Porto."}, {"role": "assistant", "content": "Fine."}],
		"probes": [`+probes+`{"question": "Who am I?", "expect": ["Zed"]}]}`)
	wantText(t, s.page("/chats/"+imported.ID), "body", "lost at turn 2")
}

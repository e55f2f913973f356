package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/storage/storagetest"
)

// cluster is two servers on one Cassandra, with a participant who has joined through the first.
type cluster struct {
	*testing.T
	provider *memtest.Provider
	servers  [2]process
	token    string
}

func newCluster(t *testing.T, flags ...string) *cluster {
	host, keyspace := storagetest.Cassandra(t)
	return newClusterOn(t, "cassandra://"+host+"/"+keyspace, flags...)
}

func newClusterOn(t *testing.T, db string, flags ...string) *cluster {
	c := &cluster{T: t, provider: memtest.NewProvider(t)}
	for i := range c.servers {
		workshop := []string{"--workshop", "--join-code", "blue", "--limit", "30", "--evict", "exchange"}
		c.servers[i] = startServer(t, c.provider, db, append(workshop, flags...)...)
	}
	c.token = decode[struct{ Token string }](c, c.ask(0, "POST", "/api/join", `{"code": "blue"}`)).Token
	c.ask(1, "POST", "/api/sessions", `{"id": "c"}`)
	return c
}

func (c *cluster) try(server int, method, path, body string) (string, error) {
	answer, err := c.servers[server%2].send(c.Context(), http.DefaultClient, c.token, method, path, body)
	return string(answer), err
}

func (c *cluster) ask(server int, method, path, body string) string {
	c.Helper()
	answer, err := c.try(server, method, path, body)
	if err != nil {
		c.Fatal(err)
	}
	return answer
}

func decode[T any](c *cluster, answer string) (value T) {
	c.Helper()
	if err := json.Unmarshal([]byte(answer), &value); err != nil {
		c.Fatal(err)
	}
	return value
}

func (c *cluster) turn(server, n int) (string, error) {
	return c.try(server, "POST", "/api/sessions/c/turns", fmt.Sprintf(`{"input": "Fact %d is worth keeping."}`, n))
}

func (c *cluster) chat(server int) reply {
	return decode[reply](c, c.ask(server, "GET", "/api/sessions/c", ""))
}

func TestTwoServersCarryOneConversationThroughAKill(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	for n := range 4 {
		if _, err := c.turn(n, n); err != nil {
			t.Fatal(err)
		}
	}
	// The first server dies between a reply and its summary, while it holds the chat.
	c.provider.Script(memtest.OnSummary(func(http.ResponseWriter, *http.Request) { _ = c.servers[0].Process.Kill() }))
	if _, err := c.turn(0, 4); err == nil {
		t.Fatal("the server outlived the kill")
	}
	c.provider.Script(nil)
	if got := c.chat(1); len(got.Messages) != 10 || got.Memory.Summary != "Summary 3." || got.Memory.PendingMessages != 2 {
		t.Errorf("after the kill: %+v", got)
	}
	answer, err := c.turn(1, 5)
	if m := decode[lab.TurnJSON](c, answer).Memory; err != nil || m.Summary != "Summary 5." || m.SummarizedMessages != 10 {
		t.Errorf("one turn later: %+v, %v", m, err)
	}
	for n, turn := range slices.Collect(slices.Chunk(c.chat(1).Messages, 2)) {
		if turn[0].Content != fmt.Sprintf("Fact %d is worth keeping.", n) || turn[1].Content != fmt.Sprintf("Reply %d.", n+1) {
			t.Errorf("turn %d is %q", n+1, turn)
		}
	}
}

func TestTwoServersAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	var sending sync.WaitGroup
	for n := range 12 {
		sending.Go(func() {
			if _, err := c.turn(n, n); err != nil {
				t.Error(err)
			}
		})
	}
	sending.Wait()
	got := c.chat(0)
	verify.Equal(t, len(got.Messages), 24)
	verify.Equal(t, got.Messages[23].Content, "Reply 12.")
	verify.Equal(t, got.Memory.SummarizedMessages, 22)
	verify.Equal(t, len(c.provider.Summaries()), 11)
}

func TestAWorkshopNeedsNoStickyRouting(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "--budget", "1200")
	want := func(answer, text string) {
		t.Helper()
		if !strings.Contains(answer, text) {
			t.Errorf("%q is not in %.600s", text, answer)
		}
	}
	c.ask(0, "POST", "/lessons/no-memory", "")
	c.ask(1, "POST", "/chats/lesson-no-memory/guide/run", "step=0")
	want(c.ask(0, "POST", "/chats/lesson-no-memory/guide/next", "step=0"), "step 2 of 3")
	c.ask(1, "POST", "/chats/lesson-no-memory/facts", "question=Where&expect=Leeds")
	want(c.ask(0, "GET", "/chats/lesson-no-memory/tune?strategies=buffer,none&pick=none,180,3,256", ""), "Selected")

	presenter := *c
	presenter.token = regexp.MustCompile(`/present/(\w+)`).FindStringSubmatch(c.servers[0].greeting)[1]
	presenter.ask(1, "POST", "/api/sessions", `{"id": "c"}`)
	presenter.ask(0, "PUT", "/broadcast", "chat=c")
	presenter.ask(1, "POST", "/api/sessions/c/turns", `{"input": "Watch this."}`)
	want(c.ask(0, "GET", "/chats/~live?seen=1", ""), "Watch this.")
	want(presenter.ask(0, "GET", "/present", ""), "1. A model has no memory")

	// A stop reaches the server that is not running the turn.
	c.provider.Script(memtest.Always(memtest.Stall("Once upon")))
	stream := c.servers[0].stream(t, c.token, "/chats/c/turns", "input=Go")
	job := regexp.MustCompile(`/jobs/\w+/stop`).FindString(stream.Until("Once upon"))
	c.ask(1, "POST", job, "")
	want(stream.Until("event: ended"), "stopped")

	// So does a clear.
	stream = c.servers[0].stream(t, c.token, "/chats/c/turns", "input=Go")
	stream.Until("Once upon")
	c.ask(1, "POST", "/chats/c/clear", "")
	stream.Until("event: ended")
	if answer, err := c.try(1, "GET", "/api/sessions/%ff", ""); !strings.Contains(fmt.Sprint(err), "404") {
		t.Errorf("a bad id: got %s, %v", answer, err)
	}

	c.provider.Script(nil)
	var refusals [2]error
	var sending sync.WaitGroup
	for server := range refusals {
		sending.Go(func() {
			for n := 0; n < 30 && refusals[server] == nil; n++ {
				_, refusals[server] = c.turn(server, n)
			}
		})
	}
	sending.Wait()
	for _, refusal := range refusals {
		want(fmt.Sprint(refusal), "429 Too Many Requests {\"error\":\"your budget has")
	}
}

func TestAServerOutlastsItsCassandra(t *testing.T) {
	t.Parallel()
	host, keyspace := storagetest.Cassandra(t)
	proxy := storagetest.NewCable(t, host)
	c := newClusterOn(t, "cassandra://"+proxy.Addr+"/"+keyspace)
	if _, err := c.turn(0, 0); err != nil {
		t.Fatal(err)
	}
	proxy.Cut(true)
	for _, request := range [][2]string{{"GET", "/healthz"}, {"POST", "/chats/c/turns"}, {"GET", "/api/sessions/c"}} {
		if answer, err := c.try(0, request[0], request[1], "input=Hello"); err == nil || !strings.Contains(err.Error(), "503") ||
			!strings.Contains(answer, "cannot be reached") {
			t.Errorf("%v: got %v", request, err)
		}
	}
	proxy.Cut(false)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if _, err := c.try(0, "GET", "/healthz", ""); err == nil {
			break
		}
	}
	if _, err := c.turn(0, 1); err != nil || len(c.chat(0).Messages) != 4 {
		t.Errorf("got %v", err)
	}
}

func (p process) stream(t *testing.T, token, path, form string) memtest.Events {
	response, err := p.open(t.Context(), http.DefaultClient, token, http.MethodPost, path, form) //nolint:bodyclose // Listen does
	return memtest.Listen(t, response, err)
}

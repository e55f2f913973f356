package cli_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"memplay/memory/memtest"
)

func (p process) open(ctx context.Context, client *http.Client, token, method, path, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + token},
		"Content-Type":  {"application/x-www-form-urlencoded"},
		"Hx-Request":    {"true"},
	}
	return client.Do(request)
}

// send reads all of the answer, and fails unless it is a success.
func (p process) send(ctx context.Context, client *http.Client, token, method, path, body string) ([]byte, error) {
	response, err := p.open(ctx, client, token, method, path, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		err = fmt.Errorf("%s %s: %s %.200s", method, path, response.Status, answer)
	}
	return answer, err
}

func (p process) post(ctx context.Context, client *http.Client, token, path, body string) ([]byte, error) {
	return p.send(ctx, client, token, http.MethodPost, path, body)
}

const (
	participants = 200
	turnsEach    = 30
)

// BenchmarkWorkshop has a room send turns at a steady pace to a server in another process, through the route
// of the page, whose answer is all its panels. A turn's time runs from when it was due, so a backlog shows.
func BenchmarkWorkshop(b *testing.B) {
	for _, every := range []time.Duration{time.Second, 2 * time.Second} {
		b.Run(fmt.Sprint(every, "/alone"), func(b *testing.B) { benchmarkWorkshop(b, every, nil) })
		b.Run(fmt.Sprint(every, "/long-chats"), func(b *testing.B) { benchmarkWorkshop(b, every, fileAtTheLimits(b, 0)) })
		b.Run(fmt.Sprint(every, "/large-files"), func(b *testing.B) { benchmarkWorkshop(b, every, fileAtTheLimits(b, 3800)) })
	}
}

// fileAtTheLimits has the 5,000 messages that a participant may import, each made up to so many bytes. 3,800 brings it close to 20 MB.
func fileAtTheLimits(b *testing.B, bytesEach int) []byte {
	transcript, _ := memtest.LongConversation(1, 2500, 0)
	messages := transcript.Messages()
	for i := range messages {
		for next := i + 1; len(messages[i].Content) < bytesEach; next++ {
			messages[i].Content += " " + transcript[next*7919%len(transcript)].Content
		}
	}
	file, err := json.Marshal(messages)
	if err != nil {
		b.Fatal(err)
	}
	return file
}

// benchmarkWorkshop has one more participant import, fork and delete the file without a pause, unless it is nil.
func benchmarkWorkshop(b *testing.B, every time.Duration, file []byte) {
	for b.Loop() {
		flags := []string{"--workshop", "--join-code", "load", "--model", "builtin"}
		server := startServer(b, memtest.NewProvider(b), filepath.Join(b.TempDir(), "chats.db"), flags...)
		took := make([]time.Duration, participants*turnsEach)
		room, ctx := errgroup.WithContext(b.Context())
		start := time.Now().Add(3 * time.Second)
		for i := range participants {
			room.Go(func() error {
				return server.attend(ctx, i, start.Add(time.Duration(i)*every/participants), every, took[i*turnsEach:][:turnsEach])
			})
		}
		if file != nil {
			room.Go(func() error {
				rounds, err := server.churn(ctx, file, start.Add(turnsEach*every))
				b.ReportMetric(float64(rounds), "imports")
				return err
			})
		}
		if err := room.Wait(); err != nil {
			b.Fatal(err)
		}
		slices.Sort(took)
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
		b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
		server.reportMemory(b, "VmHWM", "peak-MB")
	}
}

func (p process) join(ctx context.Context, client *http.Client) (token string, err error) {
	var seat struct{ Token string }
	answer, err := p.post(ctx, client, "", "/api/join", `{"code": "load"}`)
	err = cmp.Or(err, json.Unmarshal(answer, &seat))
	return seat.Token, err
}

// churn imports messages, forks the chat at its end and deletes both, again and again.
// It uses a token window, under which this is quickest, so that its writes come most often.
func (p process) churn(ctx context.Context, messages []byte, until time.Time) (rounds int, err error) {
	client := http.DefaultClient
	token, err := p.join(ctx, client)
	if err != nil {
		return 0, err
	}
	file := `{"settings": {"strategy": "token"}, "messages": ` + string(messages) + `}`
	for ; time.Now().Before(until); rounds++ {
		var imported struct{ ID string }
		answer, err := p.post(ctx, client, token, "/api/import", file)
		if err := cmp.Or(err, json.Unmarshal(answer, &imported)); err != nil {
			return rounds, err
		}
		forked, err := p.open(ctx, client, token, http.MethodPost, "/chats/"+imported.ID+"/fork", "turn=2500")
		if err != nil {
			return rounds, err
		}
		forked.Body.Close()
		for _, id := range []string{imported.ID, path.Base(forked.Header.Get("HX-Redirect"))} {
			if _, err := p.send(ctx, client, token, http.MethodDelete, "/api/sessions/"+id, ""); err != nil {
				return rounds, err
			}
		}
	}
	return rounds, nil
}

// attend is one participant, who at the end must find every turn in their chat.
func (p process) attend(ctx context.Context, seed int, due time.Time, every time.Duration, took []time.Duration) error {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	token, err := p.join(ctx, client)
	if err != nil {
		return err
	}
	if _, err := p.post(ctx, client, token, "/api/sessions", `{"id": "c"}`); err != nil {
		return err
	}
	script, _ := memtest.LongConversation(uint64(seed), turnsEach, 0)
	for turn := range turnsEach {
		time.Sleep(time.Until(due))
		response, err := p.open(ctx, client, token, http.MethodPost, "/chats/c/turns", "input="+url.QueryEscape(script[2*turn].Content))
		if err != nil {
			return err
		}
		// The clients share the server's processors, so they do as little as they can. A refused turn shows at the end.
		_, err = io.Copy(io.Discard, response.Body)
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return err
		}
		took[turn], due = time.Since(due), due.Add(every)
	}
	var stored reply
	answer, err := p.send(ctx, client, token, http.MethodGet, "/api/sessions/c", "")
	if err := cmp.Or(err, json.Unmarshal(answer, &stored)); err != nil {
		return err
	}
	for turn := range turnsEach {
		if len(stored.Messages) != 2*turnsEach || stored.Messages[2*turn].Content != script[2*turn].Content {
			return fmt.Errorf("participant %d has lost turn %d", seed, turn+1)
		}
	}
	return nil
}

// BenchmarkStart times the first page of a new database from the launch, and reads the memory once a turn has loaded the vocabulary.
func BenchmarkStart(b *testing.B) {
	provider := memtest.NewProvider(b)
	var took time.Duration
	for b.Loop() {
		launched := time.Now()
		server := startServer(b, provider, filepath.Join(b.TempDir(), "chats.db"), "--model", "builtin")
		page, err := http.Get(server.url)
		if err != nil || page.StatusCode != http.StatusOK {
			b.Fatal(page, err)
		}
		_, _ = io.Copy(io.Discard, page.Body) // only the time matters
		page.Body.Close()
		took += time.Since(launched)
		if _, err := server.post(b.Context(), http.DefaultClient, "", page.Request.URL.Path+"/turns", "input=Hello"); err != nil {
			b.Fatal(err)
		}
		time.Sleep(500 * time.Millisecond)
		server.reportMemory(b, "VmRSS", "resident-MB")
		_ = server.Process.Kill() // it may have gone
	}
	b.ReportMetric(took.Seconds()*1000/float64(b.N), "first-page-ms")
}

// reportMemory reports nothing except on Linux.
func (p process) reportMemory(b *testing.B, figure, unit string) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if found := regexp.MustCompile(figure + `:\s*(\d+)`).FindSubmatch(status); found != nil {
		kilobytes, _ := strconv.ParseFloat(string(found[1]), 64)
		b.ReportMetric(kilobytes/1024, unit)
	}
}

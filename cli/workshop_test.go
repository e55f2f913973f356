package cli_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

var workshopLinks = regexp.MustCompile(
	`join at http://127\.0\.0\.1:\d+/join\?code=(\w{6})\n(?s:.*)Presenter link.*: http://127\.0\.0\.1:\d+(/present/\w{20,})\n`,
)

func TestAWorkshopPrintsItsLinksAndKeepsThem(t *testing.T) {
	provider, db := memtest.NewProvider(t), filepath.Join(t.TempDir(), "chats.db")
	first := startServer(t, provider, db, "--workshop", "--budget", "5000")
	_ = first.Process.Kill() // it has served its purpose, however it ends
	second := startServer(t, provider, db, "--workshop")
	before, after := workshopLinks.FindStringSubmatch(first.greeting), workshopLinks.FindStringSubmatch(second.greeting)
	if before == nil || after == nil {
		t.Fatalf("it printed\n%s\nand then\n%s", first.greeting, second.greeting)
	}
	verify.Equal(t, before[1], after[1])
	verify.Equal(t, before[2], after[2])
	if !strings.Contains(first.greeting, "5,000 tokens for each participant") {
		t.Fatalf("it printed\n%s\nand then\n%s", first.greeting, second.greeting)
	}
	if _, err := second.post(t.Context(), http.DefaultClient, "", "/api/join", `{"code": "`+after[1]+`"}`); err != nil {
		t.Error(err)
	}
}

func TestAWorkshopOnAPaidModelHasBudgetsUnlessTheyAreLifted(t *testing.T) {
	for flags, want := range map[string]string{
		"":                       "100,000 tokens for each participant, 3,000,000 tokens for the room",
		"--budget 0":             "no limit for each participant, 3,000,000 tokens for the room",
		"--model ollama:smollm2": "no limit for each participant, no limit for the room",
	} {
		provider := memtest.NewProvider(t)
		args := append(strings.Fields(flags), "--workshop", "--provider-url", "ollama="+provider.URL)
		if got := startServer(t, provider, filepath.Join(t.TempDir(), "db"), args...).greeting; !strings.Contains(got, want) {
			t.Errorf("%q: it printed\n%s", flags, got)
		}
	}
}

func TestBehindAProxyOnlyTheSecretLinkOpensTheServer(t *testing.T) {
	provider, db := memtest.NewProvider(t), filepath.Join(t.TempDir(), "chats.db")
	first := startServer(t, provider, db, "--public-url", "https://play.test")
	_, _ = first.Process.Kill(), first.Wait() // its key must outlast it
	server := startServer(t, provider, db, "--public-url", "https://play.test")
	key := regexp.MustCompile(`https://play\.test/enter/(\w{20,})`).FindStringSubmatch(first.greeting)[1]
	for _, path := range []string{"/", "/api/sessions", "/enter/wrong"} {
		for _, token := range []string{"", "wrong"} {
			if _, err := server.send(t.Context(), http.DefaultClient, token, http.MethodGet, path, ""); !strings.Contains(fmt.Sprint(err), "401") {
				t.Errorf("%s with %q: got %v", path, token, err)
			}
		}
	}
	_, err := server.send(t.Context(), http.DefaultClient, key, http.MethodGet, "/api/sessions", "")
	must(t, err)
	jar, _ := cookiejar.New(nil)
	_, err = server.send(t.Context(), &http.Client{Jar: jar}, "", http.MethodGet, "/enter/"+key, "")
	must(t, err)

	_, _ = server.Process.Kill(), server.Wait()
	renewed := startServer(t, provider, db, "--public-url", "https://play.test", "--new-link")
	for token, client := range map[string]*http.Client{key: http.DefaultClient, "": {Jar: jar}} {
		if _, err := renewed.send(t.Context(), client, token, http.MethodGet, "/api/sessions", ""); !strings.Contains(fmt.Sprint(err), "401") {
			t.Errorf("after --new-link, with the token %q: got %v", token, err)
		}
	}
}

func TestAMistakeInALessonStopsTheStart(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.yaml"), []byte("title: Mine\nstep: []\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := run(t, noVariables, "", "--addr", "127.0.0.1:0", "--no-open", "--db", filepath.Join(dir, "db"), "--lessons", dir)
	if r.code != 2 || !strings.Contains(r.stderr, filepath.Join(dir, "mine.yaml")+`:2: there is no key "step"`) {
		t.Errorf("got %+v", r)
	}
}

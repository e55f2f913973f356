package cli_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/memtest"
)

func TestAHundredKillsUnderLoadLoseNoAnsweredTurn(t *testing.T) {
	t.Parallel()
	provider, db, random := memtest.NewProvider(t), filepath.Join(t.TempDir(), "chats.db"), rand.New(rand.NewPCG(1, 2))
	// The smallest vocabulary, because each start loads it.
	start := func() process { return startServer(t, provider, db, "--limit", "30", "--encoding", "r50k_base") }
	var answered [4][]string
	for round := range 100 {
		server, busy := start(), make(chan struct{})
		var sending sync.WaitGroup
		underWay := sync.OnceFunc(func() { close(busy) })
		for i := range answered {
			sending.Go(func() {
				defer underWay()
				_, _ = server.post(t.Context(), http.DefaultClient, "", "/api/sessions", fmt.Sprintf(`{"id": "c%d"}`, i)) // it may be there
				for n := 0; ; n++ {
					input := fmt.Sprintf("Fact %d of round %d.", n, round)
					path := fmt.Sprintf("/api/sessions/c%d/turns", i)
					if _, err := server.post(t.Context(), http.DefaultClient, "", path, `{"input": "`+input+`"}`); err != nil {
						return
					}
					answered[i] = append(answered[i], input)
					underWay()
				}
			})
		}
		<-busy
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		if err := server.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		sending.Wait()
	}

	server, total := start(), 0
	for i, want := range answered {
		got := server.do(t, "GET", fmt.Sprint("/c", i), "")
		var inputs []string
		for turn := range slices.Chunk(got.Messages, 2) {
			if !strings.HasPrefix(turn[1].Content, "Reply ") || turn[0].Role != conversation.User {
				t.Fatalf("chat %d has the turn %q", i, turn)
			}
			inputs = append(inputs, turn[0].Content)
		}
		// A turn may also be there whose answer the kill cut off.
		inputs = slices.DeleteFunc(inputs, func(input string) bool { return !slices.Contains(want, input) })
		m := got.Memory
		total += len(want)
		if !slices.Equal(inputs, want) || m.SummarizedMessages+m.PendingMessages+m.WindowMessages != len(got.Messages) {
			t.Errorf("chat %d has %d of %d answered turns, and the memory %+v", i, len(inputs), len(want), m)
		}
	}
	t.Logf("%d turns were answered", total)
	if total < 100 {
		t.Error("that is fewer than one a round")
	}
}

func TestAPortInUseIsNamed(t *testing.T) {
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	r := run(t, noVariables, "", "--addr", taken.Addr().String(), "--no-open", "--db", filepath.Join(t.TempDir(), "db"))
	if r.code != 1 || !strings.Contains(r.stderr, taken.Addr().String()) || !strings.Contains(r.stderr, "choose another address with --addr") {
		t.Errorf("got %+v", r)
	}
}

//go:build cluster

package cli_test

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestAWorkshopOutlastsOneOfThreeNodes(t *testing.T) {
	const people, turns = 8, 16
	nodes := os.Getenv("MEMPLAY_TEST_CASSANDRA_NODES")
	pid, err := strconv.Atoi(os.Getenv("MEMPLAY_TEST_CASSANDRA_FIRST_PID"))
	if nodes == "" || err != nil {
		t.Fatal("this needs three Cassandra nodes; run .ci/cassandra-cluster, which starts them")
	}
	firstNode, err := os.FindProcess(pid)
	if err != nil {
		t.Fatal(err)
	}
	room := newClusterOn(t, "cassandra://"+nodes+"/workshop", "--budget", "1000000")
	seats := make([]cluster, people)
	for i := range seats {
		seats[i] = *room
		seats[i].token = ""
		seats[i].token = decode[struct{ Token string }](room, seats[i].ask(i, "POST", "/api/join", `{"code": "blue"}`)).Token
		seats[i].ask(i, "POST", "/api/sessions", `{"id": "c"}`)
	}

	var answered, refused atomic.Int32
	// As on the page, a message that is refused is sent again under the same id.
	send := func(seat cluster, n int) (err error) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
			body := fmt.Sprintf(`{"input": "Fact %d is worth keeping.", "message_id": "m%[1]d"}`, n)
			if _, err = seat.try(n, "POST", "/api/sessions/c/turns", body); err == nil {
				break
			}
			refused.Add(1)
			t.Log(err)
		}
		return err
	}
	var sending sync.WaitGroup
	for _, seat := range seats {
		sending.Go(func() {
			for n := range turns {
				err := send(seat, n)
				if halfway := answered.Add(1) == people*turns/2; halfway && err == nil {
					err = firstNode.Kill()
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	sending.Wait()

	t.Logf("%d turns were answered, after %d refusals", answered.Load(), refused.Load())
	for i, seat := range seats {
		got := seat.chat(i).Messages
		if len(got) != 2*turns {
			t.Fatalf("participant %d has %d messages", i, len(got))
		}
		for n := range turns {
			if want := fmt.Sprintf("Fact %d is worth keeping.", n); got[2*n].Content != want {
				t.Errorf("participant %d has %q in place of %q", i, got[2*n].Content, want)
			}
		}
	}
}

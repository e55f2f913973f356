package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
)

// policyCases is what the libraries themselves sent on some recorded conversations.
type policyCases struct {
	Summary string
	Bills   []struct {
		Conversation, Calls int
		Input               int `json:"input_tokens"`
		Output              int `json:"output_tokens"`
	}
	Cases []struct {
		Settings     map[string]json.RawMessage
		Conversation int
		Calls        []recordedRequest
	}
	Needs []struct {
		Conversation, Message int
		Value                 string
	}
	conversations []string
}

type recordedRequest struct {
	Message     int
	WindowStart int `json:"window_start"`
	Cleared     []int
	Summarized  bool
	TextCut     bool `json:"text_cut"`
}

type replayedRequests struct {
	Turns  []struct{ Requests []recordedRequest }
	Totals struct {
		Calls  int
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func (r replayedRequests) all() (requests []recordedRequest) {
	for _, turn := range r.Turns {
		for _, request := range turn.Requests {
			if len(request.Cleared) == 0 {
				request.Cleared = nil
			}
			requests = append(requests, request)
		}
	}
	return requests
}

func readPolicyCases(t *testing.T) (c policyCases) {
	dir := os.Getenv("MEMPLAY_TEST_DATA")
	if dir == "" {
		t.Skip("set MEMPLAY_TEST_DATA to a folder with airline.jsonl and policy-cases.json")
	}
	cases, err := os.ReadFile(filepath.Join(dir, "policy-cases.json"))
	must(t, err)
	must(t, json.Unmarshal(cases, &c))
	conversations, err := os.ReadFile(filepath.Join(dir, "airline.jsonl"))
	must(t, err)
	c.conversations = strings.Split(string(conversations), "\n")
	return c
}

func replayRequests(t *testing.T, getenv func(string) string, file string, flags ...string) (replayed replayedRequests) {
	t.Helper()
	r := run(t, getenv, file, append([]string{"replay", "-", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(r.stdout), &replayed); err != nil || r.code != 0 {
		t.Fatal(flags, err, r.stderr)
	}
	return replayed
}

func TestEachPresetSendsWhatItsLibraryDid(t *testing.T) {
	c, provider, db := readPolicyCases(t), memtest.NewProvider(t), filepath.Join(t.TempDir(), "db")
	provider.Script(memtest.Always(memtest.Say(c.Summary)))
	matched := 0
	for _, recorded := range c.Cases {
		flags := []string{"--db", db, "--summarizer", memtest.Writer}
		for name, value := range recorded.Settings {
			flags = append(flags, fmt.Sprintf("--%s=%s", strings.ReplaceAll(name, "_", "-"), strings.Trim(string(value), `"`)))
		}
		got := replayRequests(t, provider.Getenv, c.conversations[recorded.Conversation], flags...).all()
		if !reflect.DeepEqual(got, recorded.Calls) {
			t.Errorf("conversation %d with %v:\n got %v\nwant %v", recorded.Conversation, flags[4:], got, recorded.Calls)
			continue
		}
		matched += len(got)
	}
	t.Logf("%d calls match", matched)
	if matched == 0 {
		t.Error("the file has no recorded calls")
	}
}

func TestFullHistoryIsBilledAsItWas(t *testing.T) {
	c := readPolicyCases(t)
	if len(c.Bills) == 0 {
		t.Fatal("the file has no bills")
	}
	for _, want := range c.Bills {
		got := replayRequests(t, memtest.NewProvider(t).Getenv, c.conversations[want.Conversation], "--strategy", "buffer").Totals
		if got.Calls != want.Calls || got.Input != want.Input || got.Output != want.Output {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// neededValue is a value that the request for a message needs.
type neededValue struct {
	conversation, message int
	value                 string
}

// lostUnder returns the values that a check of all the conversations loses.
func (c policyCases) lostUnder(t *testing.T, flags ...string) map[neededValue]bool {
	r := run(t, noVariables, strings.Join(c.conversations, "\n"), append([]string{"check", "-", "--all", "--json"}, flags...)...)
	lost := map[neededValue]bool{}
	for _, loss := range decoded[collection.CheckJSON](t, r).Lost {
		if loss.Question == lab.TaskLabel {
			continue
		}
		number, err := strconv.Atoi(strings.TrimPrefix(loss.Conversation, "standard input#"))
		must(t, err)
		lost[neededValue{conversation: number - 1, message: *loss.At, value: loss.Expect[0]}] = true
	}
	return lost
}

// wasSent reports whether a recorded request had a value in any message or call of its window.
func (c policyCases) wasSent(t *testing.T, need neededValue, requests []recordedRequest) bool {
	var file struct{ Messages []conversation.ChatMessage }
	must(t, json.Unmarshal([]byte(c.conversations[need.conversation]), &file))
	request := requests[slices.IndexFunc(requests, func(r recordedRequest) bool { return r.Message == need.message })]
	return slices.ContainsFunc(file.Messages[request.WindowStart:need.message], func(m conversation.ChatMessage) bool {
		return strings.Contains(strings.ToLower(m.Message().Readable()), strings.ToLower(need.value))
	})
}

func TestTheNeedsKeptByLangChainsTrimAreThoseThatItsRecordedCallsImply(t *testing.T) {
	c := readPolicyCases(t)
	if lost := c.lostUnder(t, "--strategy", "buffer"); len(lost) > 0 {
		t.Errorf("full history loses %v", lost)
	}
	// With a limit of 0 no message is sent, so every need is lost.
	derived := c.lostUnder(t, "--preset", "langchain-trim", "--limit", "0")
	for _, need := range c.Needs {
		if !derived[neededValue{conversation: need.Conversation, message: need.Message, value: need.Value}] {
			t.Errorf("%+v is not found", need)
		}
	}
	lostByLimit, compared := map[string]map[neededValue]bool{}, 0
	for _, recorded := range c.Cases {
		limit := string(recorded.Settings["limit"])
		if string(recorded.Settings["preset"]) != `"langchain-trim"` {
			continue
		}
		if lostByLimit[limit] == nil {
			lostByLimit[limit] = c.lostUnder(t, "--preset", "langchain-trim", "--limit", limit)
		}
		for need := range derived {
			if need.conversation != recorded.Conversation {
				continue
			}
			compared++
			if lost := lostByLimit[limit][need]; lost == c.wasSent(t, need, recorded.Calls) {
				t.Errorf("at limit %s, %+v is lost: %t", limit, need, lost)
			}
		}
	}
	t.Logf("%d needs, of which the file lists %d, were compared %d times in all", len(derived), len(c.Needs), compared)
	if compared == 0 || len(c.Needs) == 0 {
		t.Error("nothing was compared")
	}
}

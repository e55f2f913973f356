package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/memtest/watchtest"
)

const orderTalk = "u:Where is order AB12? | c:call_0000000000000001 | t:call_0000000000000001 shipped | a:It is on its way (answer 2)."

func TestWatchRecordsEachAPI(t *testing.T) {
	t.Parallel()
	const (
		id     = `"call_0000000000000001"`
		ask    = `{"role": "user", "content": "Where is order AB12?"}`
		output = `{"type": "function_call_output", "call_id": ` + id + `, "output": "shipped"}`
		called = `"name": "find_order", "arguments": "{\"order\":\"AB12\"}"`
	)
	chat := `"messages": [{"role": "developer", "content": "Help."}, ` + ask
	responses := `"instructions": "Help.", "input": [` + ask
	messages := `"system": [{"type": "text", "text": "Help."}], "messages": [` + ask
	for name, calls := range map[string][3]string{
		"chat": {"/v1/chat/completions", chat + `]`, chat + `, {"role": "assistant", "content": "Let me look.", "tool_calls": [{"id": ` + id +
			`, "function": {` + called + `}}]}, {"role": "tool", "tool_call_id": ` + id + `, "content": "shipped"}]`},
		"responses": {"/v1/responses", responses + `]`, responses + `, {"type": "reasoning"}, {"role": "assistant", "content": "Let me look."},
			{"type": "function_call", "call_id": ` + id + `, ` + called + `}, ` + output + `]`},
		"chained": {"/v1/responses", `"instructions": "Help.", "input": "Where is order AB12?"`,
			`"instructions": "Help.", "previous_response_id": "resp_0000000000000001", "input": [` + output + `]`},
		"stored conversation": {"/v1/responses", `"conversation": "conv_1", ` + responses + `]`,
			`"conversation": {"id": "conv_1"}, "instructions": "Help.", "input": [` + output + `]`},
		"references": {"/v1/responses", responses + `]`, responses + `, {"type": "item_reference", "id": "rs_0000000000000001"},
			{"type": "item_reference", "id": "msg_0000000000000001"}, {"id": "fc_0000000000000001"}, ` + output + `]`},
		"messages": {"/messages", messages + `]`, messages + `, {"role": "assistant", "content": [{"type": "text", "text": "Let me look."},
			{"type": "tool_use", "id": ` + id + `, "name": "find_order", "input": {"order": "AB12"}}]},
			{"role": "user", "content": [{"type": "tool_result", "tool_use_id": ` + id + `, "content": "shipped"}]}]`},
	} {
		for _, streams := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", streams), func(t *testing.T) {
				s := newWatching(t, watchtest.Start(t).URL)
				for _, fields := range calls[1:] {
					s.do("POST", "/watch"+calls[0], fmt.Sprintf(`{"model": "m", "stream": %v, "tools": [{"name": "find_order"}], %s}`, streams, fields))
					s.stop()
					s.start()
				}
				c := s.onlyChat()
				said, prompt := c.Memory.Transcript, c.Last().Prompt()
				if written(said.Messages()) != orderTalk || said[1].Content != "Let me look." || said[2].ToolName != "find_order" {
					t.Fatalf("got %+v", said.Messages())
				}
				arguments := strings.ReplaceAll(said[1].Calls()[0].Arguments, " ", "")
				if arguments != `{"order":"AB12"}` || c.Settings.Instructions != "Help." || prompt.Tools() != `[{"name":"find_order"}]` {
					t.Errorf("got the call %v, the instructions %q and the tools %s", said[1].Calls(), c.Settings.Instructions, prompt.Tools())
				}
				if sent := written(append(prompt.Messages(), said[3].Chat())); sent != "s:Help. | "+orderTalk || prompt.AsSent(1) != said[1] {
					t.Errorf("the second prompt is %s", sent)
				}
				for _, charge := range c.Charges() {
					if charge.Usage != watchtest.Usage {
						t.Errorf("the usage is %+v", charge.Usage)
					}
				}
				if billed := c.Charges()[1].InputTokens; billed != prompt.Parts.Total() {
					t.Errorf("the bill has %d tokens for a prompt of %d", billed, prompt.Parts.Total())
				}
			})
		}
	}
}

func TestWatchSaysWhatHistoryItLacks(t *testing.T) {
	t.Parallel()
	s := newWatching(t, watchtest.Start(t).URL)
	s.do("POST", "/watch/v1/responses", `{"previous_response_id": "resp_old", "truncation": "auto", "input": [
		{"type": "item_reference", "id": "msg_old"},
		{"role": "user", "content": [{"type": "input_image"}, {"type": "input_text", "text": "Hi"}]}]}`)
	s.pageHas("/chats/"+s.onlyChat().ID, "history that the provider holds", "1 stored item", "lets the provider shorten", "such as images")
}

func TestWatchRecordsABackgroundResponse(t *testing.T) {
	t.Parallel()
	var fetches atomic.Int32
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost || fetches.Add(1) == 1 {
			fmt.Fprint(w, `{"id": "resp_1", "status": "queued", "output": []}`)
			return
		}
		fmt.Fprint(w, `{"id": "resp_1", "status": "completed", "output": [{"type": "message", "role": "assistant", "content": "Done"}]}`)
	}))
	s.do("POST", "/watch/v1/responses", `{"background": true, "input": "Think"}`)
	for range 3 {
		s.do("GET", "/watch/v1/responses/resp_1", "")
	}
	if c := s.onlyChat(); written(c.Memory.Transcript.Messages()) != "u:Think | a:Done" || billOf(c) != "reply" {
		t.Errorf("got %s, with the bill %s", written(c.Memory.Transcript.Messages()), billOf(c))
	}
}

func TestManyWatchedConversationsAtOnce(t *testing.T) {
	t.Parallel()
	const conversations = 40
	s := newDictated(t)
	talk := func(n, turn int) string { return fmt.Sprintf("u:Turn %d of user %d | a:OK", turn, n) }
	var talking sync.WaitGroup
	for n := range conversations {
		talking.Go(func() {
			s.play("", "u:Hi | a:OK")
			s.play("", "u:Hi | a:OK | "+talk(n, 1))
			s.play("", talk(n, 1)+" | "+talk(n, 2))
		})
	}
	talking.Wait()
	got := map[string]bool{}
	for _, found := range s.sessions() {
		got[written(found.Messages)] = true
	}
	for n := range conversations {
		if want := "u:Hi | a:OK | " + talk(n, 1) + " | " + talk(n, 2); !got[want] || len(got) != conversations {
			t.Fatalf("%d conversations were recovered, and %v for %s", len(got), got[want], want)
		}
	}
}

func TestAConversationIsFoundAmongManyThatBeganAndEndAlike(t *testing.T) {
	t.Parallel()
	const groups, users = 2, 30
	s := newDictated(t)
	for group := range groups {
		for range users {
			s.play("", "u:Hi | a:OK")
		}
		for n := range users {
			s.play("", fmt.Sprintf("u:Hi | a:OK | u:I am user %d of group %d | a:OK", n, group))
		}
	}
	if got := len(s.sessions()); got != groups*users {
		t.Errorf("got %d conversations, want %d", got, groups*users)
	}
}

// agentRun gives take each call of an agent that sends all of its history, with all but the last result cleared.
func agentRun(requests int, take func(sent []conversation.ChatMessage, answer conversation.ChatMessage)) {
	sent := messagesIn("s:" + strings.Repeat("Follow the rules.\n", 100))
	for n := range requests {
		if n%5 == 0 {
			sent = append(sent, messagesIn(fmt.Sprint("u:Find the things of list ", n))...)
		}
		sent[0].Content = strings.Repeat("Follow the rules.\n", 100) + fmt.Sprint("The time is ", n)
		answer := messagesIn(fmt.Sprint("c:call_", n))[0]
		take(sent, answer)
		for i := range sent {
			if sent[i].Role == conversation.Tool {
				sent[i].Content = "[cleared]"
			}
		}
		sent = append(sent, answer, messagesIn(fmt.Sprintf("t:call_%d %s", n, strings.Repeat(fmt.Sprint("item ", n, ", "), 30)))[0])
	}
}

func TestAWatchedConversationIsStoredOnce(t *testing.T) {
	t.Parallel()
	sizeOf := func(requests int) int {
		s := newDictated(t)
		agentRun(requests, func(sent []conversation.ChatMessage, answer conversation.ChatMessage) { s.exchange("", sent, answer) })
		return s.onlyChat().Size
	}
	if small, large := sizeOf(15), sizeOf(150); large > 10*small {
		t.Errorf("ten times the requests take %d bytes in place of %d", large, small)
	}
}

func TestAWatchedConversationIsASession(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		answerAsDictated(w, r)
	}))
	for _, call := range []string{firstTurn, firstTurn + " | " + secondTurn, secondTurn + " | " + thirdTurn} {
		s.play("Trip <b>/ 1", "s:Help. | "+call)
	}
	id := s.onlyChat().ID
	api, page := "/api/sessions/"+id, "/chats/"+id
	got := call[session](s, 200, "GET", api, "")
	if got.Title != "Trip <b>/ 1" || got.Settings.Instructions != "Help." || got.Memory.ForgottenMessages != 2 {
		t.Errorf("got %+v", got)
	}
	if got := call[session](s, 200, "PATCH", api, `{"settings": {"strategy": "summary"}}`); !strings.Contains(got.Memory.Summary, "Ines") {
		t.Errorf("under another strategy, memory is %+v", got.Memory)
	}
	s.play("Trip <b>/ 1", "s:Help. | "+thirdTurn+" | u:Thanks | a:Welcome")
	s.stop()
	s.start()
	s.pageHas(page, "as the present settings would send them", "Moving summary", "Trip &lt;b&gt;/ 1")
	call[session](s, 200, "PATCH", api, `{"settings": {"strategy": "recorded"}}`)
	s.pageHas(page, "Left the prompt: 2 messages", "cached prefix broke here", "no longer in the prompt", "Braga")
	s.pageHas(page+"/compare?q=Where+do+I+live", "As recorded", "what your application sent")
	s.pageHas(page+"/tune/csv", "summary-buffer")
	s.pageHas(page+"/code", "langchain")

	for _, refused := range []answer{s.do("POST", api+"/turns", `{"input": "Hi"}`), s.submit("POST", page+"/undo", "turn", "4")} {
		if refused.StatusCode != http.StatusBadRequest || !strings.Contains(refused.body, "fork it") {
			t.Errorf("got %d %s", refused.StatusCode, refused.body)
		}
	}
	forkID := strings.TrimPrefix(s.submit("POST", page+"/fork", "turn", "3").Header.Get("HX-Redirect"), "/chats/")
	call[lab.TurnJSON](s, 200, "POST", "/api/sessions/"+forkID+"/turns", `{"input": "Where do I live?"}`)
	imported := call[session](s, http.StatusCreated, "POST", "/api/import", s.do("GET", api+"/export", "").body)
	if want := threeTurns + " | u:Thanks | a:Welcome"; written(imported.Messages) != want || imported.Settings.Instructions != "Help." {
		t.Errorf("its export imports as %+v", imported)
	}
	if calls.Load() != 4 {
		t.Errorf("the upstream got %d calls, where the application made 4", calls.Load())
	}
}

func TestADeletedConversationStaysDeleted(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(s *server, id string){
		"deleted": func(s *server, id string) { s.do("DELETE", "/api/sessions/"+id, "") },
		"cleared": func(s *server, id string) { s.submit("POST", "/chats/"+id+"/clear") },
		"expired": func(s *server, _ string) {
			ttl := s.ttl
			s.stop()
			s.ttl = time.Nanosecond
			s.start()
			must(s.t, s.chats.RemoveExpired(s.t.Context()))
			s.stop()
			s.ttl = ttl
			s.start()
		},
	} {
		for _, session := range []string{"", "x"} {
			s := newDictated(t)
			s.play(session, firstTurn)
			s.play(session, firstTurn+" | "+secondTurn)
			id := s.onlyChat().ID
			s.pageHas("/collections/watched-1/csv", "buffer")
			remove(s, id)
			if a := s.do("GET", "/collections/watched-1", ""); a.StatusCode != http.StatusNotFound {
				t.Errorf("%s: it can still be tuned on: %d", name, a.StatusCode)
			}
			s.play(session, secondTurn+" | "+thirdTurn)
			all := s.sessions()
			if got := written(all[len(all)-1].Messages); got != secondTurn+" | "+thirdTurn {
				t.Errorf("%s %q: the conversation went on as %s", name, session, got)
			}
		}
	}
}

func TestSessionsAreListedInPages(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	if a := s.do("GET", "/api/sessions", ""); !strings.Contains(a.body, `"sessions":[]`) {
		t.Errorf("got %s", a.body)
	}
	for _, id := range []string{"a", "b", "c"} {
		call[session](s, http.StatusCreated, "POST", "/api/sessions", `{"id": "`+id+`"}`)
	}
	var ids []string
	for next := "/api/sessions?limit=2"; next != ""; {
		page := call[sessionList](s, http.StatusOK, "GET", next, "")
		for _, listed := range page.Sessions {
			ids = append(ids, listed.ID)
		}
		ids, next = append(ids, "/"), page.Next
	}
	if got := strings.Join(ids, ""); got != "cb/a/" {
		t.Errorf("got %s", got)
	}
	for _, query := range []string{"limit=0", "limit=many", "offset=-1"} {
		if a := s.do("GET", "/api/sessions?"+query, ""); a.StatusCode != http.StatusBadRequest {
			t.Errorf("%s: got %d", query, a.StatusCode)
		}
	}
}

func TestContextCountsOnceInEveryLane(t *testing.T) {
	t.Parallel()
	s, history := newDictated(t), "s:Help."
	for n := range 5 {
		s.play("", fmt.Sprintf("%s | u:Context: %s\nQuestion: What is rule %d? | a:It is short.", history, strings.Repeat("a rule, ", 200), n))
		history += fmt.Sprintf(" | u:What is rule %d? | a:It is short.", n)
	}
	c := s.onlyChat()
	totals := c.Totals(c.Turns)
	if c.Title != "What is rule 0?" || totals.FullHistory < totals.Replies || totals.FullHistory > totals.Replies+10 {
		t.Errorf("the chat %q sent its full history for %d tokens, and that is said to take %d", c.Title, totals.Replies, totals.FullHistory)
	}
	first := c.History[0].Prompt().Text()
	if !strings.Contains(first, "a rule, a rule") || !strings.Contains(c.Charges()[0].Request(), "a rule,") {
		t.Errorf("the first prompt has lost its context: %s", first)
	}
	s.pageHas("/chats/"+c.ID, "Rewritten: 1 message", "no policy to name yet")
}

func TestARetryDoesNotPayForTheSummaryAgain(t *testing.T) {
	t.Parallel()
	s, summary := newDictated(t), "u:Summary: "+longSummary+" | "
	for _, call := range []string{
		firstTurn, "u:Summarise this. Human: I am Ines. AI: Hello, Ines. | a:" + longSummary, summary + secondTurn,
		summary + secondTurn + " | " + thirdTurn,
	} {
		s.play("", call)
	}
	before := s.onlyChat().Totals(3).Memory
	last := messagesIn(summary + secondTurn + " | " + thirdTurn)
	s.do("POST", completions, dictation(last[:len(last)-1], last[len(last)-1]), "X-Stainless-Retry-Count", "1")
	if c := s.onlyChat(); before == 0 || c.Totals(3).Memory != before || billOf(c) != "reply summary reply replaced reply" {
		t.Errorf("summaries took %d tokens, and then %d. The bill is %s", before, c.Totals(3).Memory, billOf(c))
	}
}

func TestADeletedAnswerIsNotFoundByItsID(t *testing.T) {
	t.Parallel()
	for _, next := range []string{
		`{"previous_response_id": "resp_0000000000000001", "input": "More"}`,
		`{"input": [{"type": "item_reference", "id": "msg_0000000000000001"}, {"role": "user", "content": "More"}]}`,
	} {
		s := newWatching(t, watchtest.Start(t).URL)
		s.do("POST", "/watch/v1/responses", `{"input": "A secret"}`)
		s.do("DELETE", "/api/sessions/"+s.onlyChat().ID, "")
		s.do("POST", "/watch/v1/responses", next)
		if got := written(s.onlyChat().Memory.Transcript.Messages()); got != "u:More | a:Noted, thank you (answer 2)." {
			t.Errorf("%s was recorded as %s", next, got)
		}
	}
}

func TestAChangingSystemPromptIsNamedAndASideCallHasItsTurn(t *testing.T) {
	t.Parallel()
	s := newDictated(t)
	s.play("", "s:Help. | "+firstTurn)
	s.play("", "s:Help. Known: Ines. | "+firstTurn+" | "+secondTurn)
	s.play("", "s:Name chats. | "+firstTurn+" | u:Give this chat a title | a:Greeting")
	c := s.onlyChat()
	s.pageHas("/chats/"+c.ID, "Its system prompt changes too")
	if title := c.Charges()[2]; title.Turn != 2 {
		t.Errorf("a call that was made after turn 2 is billed in turn %d", title.Turn)
	}
}

package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/watch"
)

// wireCall is a request as a client writes it, with what the provider is to answer.
type wireCall struct{ path, request, answer string }

// watchCalls returns the only chat that some calls make. A call with no request is a GET.
func watchCalls(t *testing.T, session string, calls ...wireCall) (*server, *chat.Chat) {
	t.Helper()
	answers := make(chan string, 1)
	s := newWatching(t, serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, <-answers) }))
	for _, call := range calls {
		answers <- call.answer
		method := http.MethodPost
		if call.request == "" {
			method = http.MethodGet
		}
		s.do(method, "/watch/v1/"+call.path, call.request, watch.SessionHeader, session)
	}
	c := s.onlyChat()
	if activity := s.watcher.Activity(); activity.Unrecorded > 0 {
		t.Errorf("%+v", activity)
	}
	return s, c
}

func wantChat(t *testing.T, c *chat.Chat, said, bill string) {
	t.Helper()
	if got := written(c.Memory.Transcript.Messages()); got != said || billOf(c) != bill {
		t.Errorf("got %s\nwith the bill %q", got, billOf(c))
	}
}

func (s *server) wantNoLoss(c *chat.Chat) {
	s.t.Helper()
	if page := s.page("/chats/" + c.ID); strings.Contains(page.Find("#lost-needs, #lost-values").Text(), "ZX") || strings.Contains(page.Text(), "lost need") {
		s.t.Errorf("the page claims a loss: %s", page.Find("#request-changes").Text())
	}
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func claude(messages ...string) string {
	return `{"model": "claude-sonnet-4-6", "system": "Help.", "messages": [` + strings.Join(messages, ",") + `]}`
}

func spoken(role, text string) string { return fmt.Sprintf(`{"role": %q, "content": %q}`, role, text) }

func claudeSays(id, text string) string {
	return fmt.Sprintf(`{"id": %q, "role": "assistant", "content": [{"type": "text", "text": %q}]}`, id, text)
}

const (
	booking     = "u:My booking is ZX-48213. | a:Noted."
	cancelled   = "u:Cancel it. | a:I have cancelled ZX-48213."
	compaction  = `{"type": "compaction", "content": "The user has the booking ZX-48213, and has said nothing else."}`
	withSummary = `"usage": {"input_tokens": 500, "output_tokens": 9, "iterations": [
		{"type": "compaction", "input_tokens": 180000, "output_tokens": 3500}, {"type": "message", "input_tokens": 500, "output_tokens": 9}]}`
)

var (
	bookingIn  = spoken("user", "My booking is ZX-48213.")
	bookingOut = spoken("assistant", "Noted.")
	cancelIn   = spoken("user", "Cancel it.")
)

func TestAnthropicsCompactionIsTheSummary(t *testing.T) {
	t.Parallel()
	first, tea := wireCall{"messages", claude(bookingIn), claudeSays("1", "Noted.")}, spoken("user", "I like tea.")
	const compacted = `{"role": "assistant", "content": [` + compaction + `, {"type": "text", "text": "So do I."}]`
	streamed := events(`{"type": "content_block_start", "content_block": {"type": "compaction", "content": null}}`,
		`{"type": "content_block_delta", "delta": `+strings.Replace(compaction, "compaction", "compaction_delta", 1)+`}`,
		`{"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": "So do I."}}`,
		`{"type": "message_delta", "delta": {"stop_reason": "end_turn"}, `+strings.ReplaceAll(withSummary, "\n", "")+`}`)
	for answer, kept := range map[string][]string{compacted + "," + withSummary + "}": nil, streamed: {bookingIn, bookingOut, tea}} {
		s, c := watchCalls(t, "", first, wireCall{"messages", claude(bookingIn, bookingOut, tea), answer},
			wireCall{"messages", claude(append(kept, compacted+"}", cancelIn)...), claudeSays("3", "I have cancelled ZX-48213.")})
		wantChat(t, c, booking+" | u:I like tea. | a:So do I. | "+cancelled, "reply reply reply")
		s.wantNoLoss(c)
		s.pageHas("/chats/"+c.ID, "Left the prompt: 3 messages", "Its summary")
		if usage := c.Charges()[1].Usage; usage != (conversation.Usage{InputTokens: 180500, OutputTokens: 3509}) {
			t.Errorf("the call that compacted used %+v", usage)
		}
	}

	const onlySummary = `{"role": "assistant", "content": [` + compaction + `]}`
	s, c := watchCalls(t, "", first, wireCall{"messages", claude(bookingIn, bookingOut), onlySummary},
		wireCall{"messages", claude(onlySummary, cancelIn), claudeSays("3", "I have cancelled ZX-48213.")})
	wantChat(t, c, booking+" | "+cancelled, "reply summary reply")
	s.wantNoLoss(c)
}

func responds(id string, items ...string) string {
	return fmt.Sprintf(`{"id": %q, "status": "completed", "output": [%s]}`, id, strings.Join(items, ","))
}

func TestOpenAIsCompactionIsOnTheBillAndNoLossIsClaimed(t *testing.T) {
	t.Parallel()
	const sealed = `{"type": "compaction", "id": "cmp_1", "encrypted_content": "gAAAAB"}`
	tea, history := spoken("user", "I like tea."), bookingIn+","+bookingOut+","
	s, c := watchCalls(t, "",
		wireCall{"responses", `{"input": [` + bookingIn + `]}`, responds("1", bookingOut)},
		wireCall{"responses", `{"input": [` + history + tea + `]}`, responds("2", spoken("assistant", "So do I."))},
		wireCall{
			"responses/compact", `{"input": [` + history + tea + "," + spoken("assistant", "So do I.") + `]}`,
			`{"id": "3", "object": "response.compaction", "output": [` + tea + "," + sealed + `], "usage": {"input_tokens": 70}}`,
		},
		wireCall{"responses", `{"input": [` + tea + "," + sealed + "," + cancelIn + `]}`, responds("4", spoken("assistant", "I have cancelled ZX-48213."))},
	)
	wantChat(t, c, booking+" | u:I like tea. | a:So do I. | "+cancelled, "reply reply summary reply")
	s.wantNoLoss(c)
	s.pageHas("/chats/"+c.ID, "the provider has encrypted")
	s.pageHas("/chats/"+c.ID+"/compare", "not known")
}

func TestTheToolsThatAnApplicationRunsForOpenAIAreCalls(t *testing.T) {
	t.Parallel()
	chained := func(id, input string) string {
		return `{"previous_response_id": "` + id + `", "input": [` + input + `]}`
	}
	_, c := watchCalls(t, "",
		wireCall{"responses", `{"input": "Fix it"}`, responds("1", `{"type": "shell_call", "call_id": "a", "action": {"commands": ["ls"]}}`)},
		wireCall{
			"responses", chained("1", `{"type": "shell_call_output", "call_id": "a", "output": [{"stdout":"x.go"}]}`),
			responds("2", `{"type": "apply_patch_call", "call_id": "b", "operation": {"type": "delete_file", "path": "x.go"}}`),
		},
		wireCall{
			"responses", chained("2", `{"type": "apply_patch_call_output", "call_id": "b", "status": "completed"}`),
			responds("3", `{"type": "computer_call", "call_id": "c", "action": {"type": "screenshot"}}`),
		},
		wireCall{
			"responses", chained("3", `{"type": "computer_call_output", "call_id": "c", "output": {"type": "computer_screenshot"}}`),
			responds("4", spoken("assistant", "Done")),
		},
	)
	wantChat(t, c, `u:Fix it | c:a | t:a [{"stdout":"x.go"}] | c:b | t:b completed | c:c | t:c | a:Done`, "reply reply reply reply")
}

func TestAThreadThatAnthropicHoldsIsFollowed(t *testing.T) {
	t.Parallel()
	goesOn := func(id, input string) string {
		return `{"thread": {"type": "continue", "previous_message_id": "` + id + `"}, "messages": [` + input + `]}`
	}
	first, answer := wireCall{"messages", claude(bookingIn), claudeSays("1", "Noted.")}, claudeSays("2", "I have cancelled ZX-48213.")
	_, c := watchCalls(t, "", first, wireCall{"messages", goesOn("1", cancelIn), answer})
	if sent := written(c.Last().Prompt().Messages()); sent != "s:Help. | "+booking+" | u:Cancel it." {
		t.Errorf("the second prompt is %s", sent)
	}
	s, c := watchCalls(t, "named", first, wireCall{"messages", strings.Replace(goesOn("unseen", cancelIn), "{", `{"system": "Help.",`, 1), answer})
	wantChat(t, c, booking+" | "+cancelled, "reply reply")
	s.wantNoLoss(c)
	s.pageHas("/chats/"+c.ID, "history that the provider holds", "No preset was found")
}

func TestWhatTheModelIsNotShownIsNotCounted(t *testing.T) {
	t.Parallel()
	request := func(nonce int, messages ...string) string {
		return fmt.Sprintf(`{"model": "claude-sonnet-4-6", "tools": [{"name": "search"}, {"name": "rare", "defer_loading": true}],
			"system": [{"type": "text", "text": "x-anthropic-billing-header: cch=%d;"}, {"type": "text", "text": "Help."}], "messages": [%s]}`,
			nonce, strings.Join(messages, ","))
	}
	const once = `{"role": "system", "content": "Hurry.", "clear_at": "next_user_message"}`
	s, c := watchCalls(t, "", wireCall{"messages", request(1, bookingIn, once), claudeSays("1", "Noted.")},
		wireCall{"messages", request(2, bookingIn, once, bookingOut, cancelIn), claudeSays("2", "Done.")})
	first, last := c.History[0].Prompt(), c.Last().Prompt()
	if got := written(first.Messages()) + "\n" + written(last.Messages()) + last.Tools(); got !=
		"s:Help. | u:My booking is ZX-48213. | s:Hurry.\ns:Help. | "+booking+` | u:Cancel it.[{"name":"search"}]` {
		t.Errorf("the prompts are\n%s", got)
	}
	s.pageHas("/chats/"+c.ID, "1 deferred tool", "1 billing line", "no longer shows")
}

func TestStreamsAreReadWhole(t *testing.T) {
	t.Parallel()
	const hello = `{"messages": [{"role": "user", "content": "Hi"}], "input": "Hi"}`
	for name, calls := range map[string][]wireCall{
		"a list in a delta": {{"chat/completions", hello, events(
			`{"choices": [{"delta": {"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Thanks, I have"}]}}]}`,
			`{"choices": [{"delta": {"content": " noted it."}, "finish_reason": "stop"}]}`)}},
		"a citation in a sentence": {{"messages", hello, events(
			`{"type": "content_block_start", "content_block": {"type": "text", "text": "Thanks, "}}`,
			`{"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": "I have noted"}}`,
			`{"type": "content_block_delta", "index": 1, "delta": {"citation": {"type": "char_location"}}}`,
			`{"type": "content_block_start", "index": 2, "content_block": {"type": "text", "text": " it."}}`, `{"type": "message_stop"}`)}},
		"a background stream that is resumed": {
			{"responses", hello, events(`{"type": "response.created", "response": {"id": "r", "background": true}}`,
				`{"type": "response.output_text.delta", "delta": "Thanks,"}`)},
			{"responses/r?stream=true&starting_after=2", "", events(
				`{"type": "response.completed", "response": ` + responds("r", spoken("assistant", "Thanks, I have noted it.")) + `}`)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, c := watchCalls(t, "", calls...)
			wantChat(t, c, "u:Hi | a:Thanks, I have noted it.", "reply")
		})
	}
}

func TestAnIDThatTheModelAsksForIsListedAsLost(t *testing.T) {
	t.Parallel()
	for _, opening := range [][]string{
		{"u:Find it | c:1", `u:Find it | c:1 | t:1 {"order_id":"A1029384","total":"1899.50"} | a:Found.`},
		{"u:it is #A1029384 | a:Found."},
	} {
		s := newDictated(t)
		for _, call := range append(opening, "a:Found. | u:Cancel it. | a:What is the order id?") {
			s.play("", call)
		}
		if first := s.page("/chats/" + s.onlyChat().ID).Find("#lost-values li").First().Text(); first != "A1029384" {
			t.Errorf("after %s, the first loss is %q", opening[0], first)
		}
	}
}

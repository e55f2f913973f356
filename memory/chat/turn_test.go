package chat_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
)

func TestEachMessageIsSummarisedOnceAndLeavesThePrompt(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider()).facts(6)

	var asked strings.Builder
	for _, request := range r.provider.Summaries() {
		if request.Model != "writer" {
			t.Errorf("a summary went to %s", request.Model)
		}
		asked.WriteString(request.Messages[0].Content)
	}
	for i, m := range s.Memory.Transcript {
		if got, summarised := strings.Count(asked.String(), m.Content), i < 8; (got == 1) != summarised || got > 1 {
			t.Errorf("%q went to the summariser %d times", m.Content, got)
		}
	}
	prompt := s.reloaded().Memory.Preview().Text()
	if !strings.Contains(prompt, "Summary 4.") || strings.Contains(prompt, "Fact 4") || !strings.Contains(prompt, "Fact 5") {
		t.Errorf("after a restart the prompt is:\n%s", prompt)
	}
}

func TestAFailedSummaryLosesNothingAndIsRetried(t *testing.T) {
	for name, failure := range map[string]http.HandlerFunc{
		"429":           memtest.Refuse(429, `{"error":{"message":"slow down"}}`),
		"only thoughts": memtest.Say("<think>Let me see.</think>"),
		"nothing":       memtest.Say(" "),
		"a cut stream":  memtest.Stream(memtest.Delta("Half a summ")),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			s := r.start(t, onProvider()).facts(3)
			r.provider.Script(memtest.OnSummary(failure))
			s.facts(1)
			m := s.reloaded().Memory
			verify.Equal(t, m.Summary.Text, "Summary 1.")
			verify.Equal(t, m.PendingCount(), 2)
			verify.Equal(t, len(m.Transcript), 8)
			if policy.Warning(*s.Last()) == "" {
				t.Fatalf("after the failure: %+v, warning %q", m.State, policy.Warning(*s.Last()))
			}

			if billed := memory.UpdateBy(memory.SummaryStep, s.Last().Updates).Call.InputTokens > 0; billed != (name != "429") {
				t.Errorf("the failed call is billed as %+v", memory.UpdateBy(memory.SummaryStep, s.Last().Updates).Call)
			}

			r.provider.Script(memtest.OnSummary(memtest.Say("Caught up.")))
			before := len(r.provider.Summaries())
			s.facts(1)
			if prompt := s.Last().Prompt().Text(); !strings.Contains(prompt, "Fact 2") || !strings.Contains(prompt, "Summary 1.") {
				t.Errorf("the pending messages were not sent:\n%s", prompt)
			}
			retries := r.provider.Summaries()[before:]
			if len(retries) != 1 || !strings.Contains(retries[0].Messages[0].Content, "Fact 2") ||
				!strings.Contains(retries[0].Messages[0].Content, "Fact 3") {
				t.Errorf("want one call for all that is pending, got %d", len(retries))
			}
			if s.Memory.Summary.Text != "Caught up." || s.Memory.PendingCount() != 0 || policy.Warning(*s.Last()) != "" {
				t.Errorf("after the retry: %+v", s.Memory.State)
			}
		})
	}
}

func TestAFailedReplyStoresNoTurnButIsOnTheBill(t *testing.T) {
	for _, failure := range []http.HandlerFunc{memtest.Refuse(500, ""), memtest.Say(""), memtest.Stream(memtest.Delta("Hal"))} {
		r := newRig(t)
		s := r.start(t, onProvider())
		r.provider.Script(memtest.Always(failure))
		_, err := r.Send(ctx, s.ID, "", "Hello", chat.Quiet{})
		if _, ok := errors.AsType[memory.ModelError](err); !ok {
			t.Fatalf("got %v", err)
		}
		c := s.reloaded()
		bill := c.Charges()
		if len(c.History) != 0 || len(bill) != len(r.provider.Requests()) {
			t.Fatalf("%d requests gave history %v and bill %+v", len(r.provider.Requests()), c.History, bill)
		}
		if last := bill[len(bill)-1]; last.Failure != err.Error() || !strings.Contains(last.Request(), "Hello") {
			t.Errorf("the last call is %+v", last)
		}
	}
}

// watcher is a Progress made of functions.
type watcher struct {
	replying func(memory.Partial)
	answered func(*chat.Chat)
}

func (w watcher) Replying(so memory.Partial) { w.replying(so) }
func (w watcher) Answered(c *chat.Chat)      { w.answered(c) }

func TestStopKeepsTheTextSoFarAndSpendsNoMore(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "summary"))
	r.provider.Script(memtest.Always(memtest.Stall("Once upon")))
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	s.now(r.Send(stoppable, s.ID, "", "A story, please.", watcher{func(memory.Partial) { stop() }, func(*chat.Chat) {}}))

	c := s.reloaded()
	turn := c.Last()
	verify.Equal(t, turn.Reply().Content, "Once upon")
	verify.Equal(t, c.Memory.PendingCount(), 2)
	verify.Equal(t, len(r.provider.Requests()), 1)
	if !turn.Stopped {
		t.Fatalf("got %+v after %d requests", turn, len(r.provider.Requests()))
	}
}

func TestTheExchangeIsStoredBeforeItsSummaryIsAskedFor(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "summary"))
	var stored *chat.Chat
	var summaries int
	s.now(
		r.Send(
			ctx,
			s.ID,
			"",
			"Hello",
			watcher{func(memory.Partial) {}, func(*chat.Chat) { stored, summaries = s.reloaded(), len(r.provider.Summaries()) }},
		),
	)
	if len(stored.History) != 1 || stored.Memory.PendingCount() != 2 || summaries != 0 {
		t.Errorf("stored %+v after %d summary calls", stored.Memory.State, summaries)
	}
}

func TestSimultaneousTurnsNeitherInterleaveNorGetLost(t *testing.T) {
	r := newRig(t)
	r.provider.Script(func(request memtest.Request) http.HandlerFunc {
		if request.IsSummary() {
			return nil
		}
		return memtest.Say("Re: ", request.Messages[len(request.Messages)-1].Content)
	})
	s := r.start(t, onProvider())
	var tabs sync.WaitGroup
	for i := range 12 {
		tabs.Go(func() {
			if _, err := r.Send(ctx, s.ID, "", fmt.Sprint("From tab ", i), chat.Quiet{}); err != nil {
				t.Error(err)
			}
		})
	}
	tabs.Wait()

	history, inputs := s.reloaded().History, map[string]bool{}
	for i, turn := range history {
		inputs[turn.Input().Content] = true
		if turn.Reply().Content != "Re: "+turn.Input().Content {
			t.Errorf("%q got the reply %q", turn.Input().Content, turn.Reply().Content)
		}
		if i > 0 && !strings.Contains(turn.Prompt().Text(), history[i-1].Reply().Content) {
			t.Errorf("turn %d did not see the turn before it", i+1)
		}
	}
	if len(history) != 12 || len(inputs) != 12 {
		t.Errorf("%d turns hold %d inputs", len(history), len(inputs))
	}
}

func TestAProviderThatDropsHistoryIsNoticed(t *testing.T) {
	for theirs, want := range map[int]bool{120: true, 520: false, 700: false} {
		r := newRig(t)
		r.provider.Script(memtest.Always(memtest.Stream(memtest.Delta("Hi"), memtest.Finish("stop"), memtest.Usage(theirs, 1))))
		s := r.start(t, onProvider("strategy", "buffer")).send(strings.Repeat("word ", 500))
		if turn := s.reloaded().Last(); turn.LastRequest().Call.Usage.InputTokens != theirs ||
			strings.Contains(turn.Notice(), "dropped the oldest messages") != want {
			t.Errorf("with %d against %d: %q", theirs, turn.LastRequest().Call.InputTokens, turn.Notice())
		}
	}
}

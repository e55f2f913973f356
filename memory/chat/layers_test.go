package chat_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model/search"
	"memplay/memory/policy"
)

// restart replaces the service, so that nothing is left in memory.
func (r *rig) restart() {
	config := chat.Config{Store: r.store, Models: r.Models(), Searcher: search.Corpus{}, Defaults: policy.Defaults()}
	r.Service = chat.NewService(config)
}

func withEmbedder(more ...string) memory.Settings {
	return memtest.Settings(append([]string{"strategy", "vector", "embedder", memtest.Embedder, "limit", "25"}, more...)...)
}

func TestEachExchangeIsEmbeddedOnceAndAlone(t *testing.T) {
	r := newRig(t)
	s := r.start(t, withEmbedder()).send("My cat is Miso.").facts(3)
	r.restart()
	s.set("limit", "26").facts(1).undo().fork(4).facts(1)
	s.send("Name of the feline?")
	if !strings.Contains(s.Last().Prompt().Text(), "Miso") || policy.RecallIn(s.Last().Lookups).Method != memory.Fused {
		t.Errorf("a question with no word in common got:\n%s", s.Last().Prompt().Text())
	}
	embedded := r.provider.Embedded()
	if len(slices.Compact(slices.Sorted(slices.Values(embedded)))) != len(embedded) || len(r.provider.Requests()) != 5 {
		t.Errorf("%d calls embedded %q", len(r.provider.Requests()), embedded)
	}
	if slices.ContainsFunc(embedded, func(text string) bool { return strings.Count(text, "\n") > 1 }) {
		t.Errorf("a document holds more than one exchange: %q", embedded)
	}
	sent := 0
	for _, text := range r.provider.Requests()[4].Input {
		sent += s.Memory.Settings.Encoding.Count(text)
	}
	if calls := s.reloaded().Last().Calls(); calls[0].Purpose != memory.ForEmbedding || calls[0].InputTokens != sent {
		t.Errorf("%d tokens were sent, and the bill has %+v", sent, calls)
	}
}

func TestAFailingEmbedderLosesNoTurn(t *testing.T) {
	r := newRig(t)
	s := r.start(t, withEmbedder()).send("My cat is Miso.")
	r.provider.Script(memtest.Always(memtest.Refuse(500, "")))
	turn := s.send("Who is my cat?").Last()
	if !strings.Contains(turn.Reply().Content, "Miso") || policy.RecallIn(turn.Lookups).Method != memory.ByKeywords ||
		!strings.Contains(policy.Warning(*turn), "fell back on keywords") {
		t.Errorf("got %q, and the warning %q", turn.Reply().Content, policy.Warning(*turn))
	}
	r.provider.Script(nil)
	if turn := s.facts(1).Last(); policy.RecallIn(turn.Lookups).Method != memory.Fused || !slices.Equal(policy.RecallIn(turn.Lookups).Embedding.Turns, []int{2, 1}) {
		t.Errorf("the next turn: %+v", policy.RecallIn(turn.Lookups))
	}
}

func TestALongChatIsEmbeddedInBatchesAndOnlyWhenAsked(t *testing.T) {
	r := newRig(t)
	s := r.start(t, withEmbedder("strategy", "token")).facts(200).set("strategy", "vector")
	if len(r.provider.Requests()) != 0 || s.PendingCalls() != 4 || policy.RecallIn(s.Lookups).Method != memory.ByKeywords {
		t.Fatalf("%d calls were made, and %d are pending", len(r.provider.Requests()), s.PendingCalls())
	}
	s.facts(1)
	if len(r.provider.Embedded()) != 64 || policy.RecallIn(s.Last().Lookups).Method != memory.ByKeywords || s.PendingCalls() != 3 {
		t.Errorf("a turn embedded %d texts, and left %d calls", len(r.provider.Embedded()), s.PendingCalls())
	}
	s.catchUp()
	if len(r.provider.Requests()) != 4 || len(r.provider.Embedded()) != 201 || policy.RecallIn(s.facts(1).Last().Lookups).Method != memory.Fused {
		t.Errorf("%d calls embedded %d texts", len(r.provider.Requests()), len(r.provider.Embedded()))
	}
}

func TestClearRemovesVectorsAndEntities(t *testing.T) {
	r := newRig(t)
	s := r.start(t, withEmbedder("entities", "true")).send("My cat is Miso.").facts(1)
	s.now(r.Clear(ctx, s.ID))
	if prompt := s.facts(1).send("Who is my cat Miso?").Last().Prompt(); strings.Count(prompt.Text(), "Miso") != 1 {
		t.Errorf("got:\n%s", prompt.Text())
	}
	s.now(r.Clear(ctx, s.ID))
	if policy.RecallIn(s.send("My cat is Miso.").facts(1).Last().Lookups).Embedding.Call.Cached {
		t.Error("the vectors survived")
	}
}

func TestNotesFromARealModel(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "entity")).facts(2)
	note := func() string { return policy.Entities(s.reloaded().Memory)[0].Versions[0].Text }
	calls := func() int { return len(r.provider.Of(memtest.Request.IsNotes)) }

	r.provider.Script(memtest.On(memtest.Request.IsNotes, memtest.Say("")))
	s.facts(1)
	if note() != "Note 2." || !strings.Contains(policy.Warning(*s.Last()), "notes were not updated") || s.PendingCalls() != 1 {
		t.Errorf("after a failure the note is %q, and the warning %q", note(), policy.Warning(*s.Last()))
	}
	r.provider.Script(nil)
	s.send("What about me?")
	if !strings.Contains(s.Last().Prompt().Text(), "User: Note 2.") || memory.UpdateBy("notes", s.Last().Updates).From != 4 ||
		note() != "Note 4." {
		t.Errorf("the next turn read from %d, and wrote %q", memory.UpdateBy("notes", s.Last().Updates).From, note())
	}

	s.set("k", "1").set("strategy", "token").set("entities", "true")
	if note() != "Note 4." || s.fork(2).Memory.History("notes").Len() != 2 || calls() != 4 {
		t.Errorf("other settings lost the notes, or made %d calls", calls())
	}
	s.set("note_limit", "50")
	if s.PendingCalls() != 4 || calls() != 4 {
		t.Errorf("%d calls are pending", s.PendingCalls())
	}
	s.catchUp()
	if note() != "Note 8." || len(s.reloaded().Charges()) != len(r.provider.Requests()) {
		t.Errorf("the note is %q, and the bill has %d of %d calls", note(), len(s.Charges()), len(r.provider.Requests()))
	}
}

func TestInlineSummaryTakesOneCallATurn(t *testing.T) {
	r := newRig(t)
	s := r.start(t, onProvider("strategy", "inline-summary", "k", "2")).facts(2)
	s.facts(1)
	if len(s.Memory.Window()) != 2 || policy.Warning(*s.reloaded().Last()) == "" || s.Last().Reply().Content != "Reply 3." {
		t.Errorf("after a reply in prose: %+v", s.Memory.State)
	}
	r.provider.Script(memtest.Always(memtest.Say(policy.InlineReply("Fine.", "All four."))))
	s.facts(1)
	if !strings.Contains(s.Last().Prompt().Text(), "Fact 3") || s.Memory.SummarizedCount() != 8 ||
		len(r.provider.Requests()) != 4+1 {
		t.Errorf("%d calls gave %+v", len(r.provider.Requests()), s.Memory.State)
	}
	r.restart()
	s.facts(1).undo().set("recall", "50").set("entities", "true")
	if s.Memory.Summary.Text != "All four." ||
		s.fork(4).Memory.Summary.Text != "All four." {
		t.Errorf("undo or fork lost the summary: %+v", s.Memory.State)
	}
}

func TestTheStepsOfAFailedAgentTurnAreOnTheBill(t *testing.T) {
	r := newRig(t)
	r.provider.Script(func(memtest.Request) http.HandlerFunc {
		if len(r.provider.Requests()) == 1 {
			return memtest.Say("Action: Search\nAction Input: Peru")
		}
		return memtest.Refuse(400, "")
	})
	s := r.start(t, onProvider("agent", "true"))
	if _, err := r.Send(ctx, s.ID, "", "Capital of Peru?", chat.Quiet{}); err == nil {
		t.Fatal("the turn succeeded")
	}
	if c := s.reloaded(); len(c.Charges()) != 2 || c.Totals(0).Other == 0 ||
		!strings.Contains(r.provider.Requests()[1].Messages[3].Content, "Lima") {
		t.Errorf("the bill is %+v", c.Charges())
	}
}

func TestCatchingUpCountsTheEmbeddingsThatItsSummariesBring(t *testing.T) {
	r := newRig(t)
	s := r.start(t, withEmbedder("strategy", "buffer", "summarizer", memtest.Writer))
	for range 70 {
		s.send("The same again.")
	}
	promised := s.set("recall", "50").set("strategy", "summary").PendingCalls()
	s.catchUp()
	verify.Equal(t, promised, 70+2)
	verify.Equal(t, s.PendingCalls(), 0)
	verify.Equal(t, policy.RecallIn(s.Lookups).Searched, 69)
	verify.Equal(t, len(r.provider.Embedded()), 1)
}

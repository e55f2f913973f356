package policy_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func replayTools(s memory.Settings, transcript conversation.Transcript) (turns []memory.Turn) {
	ctx, m, roles := context.Background(), policy.New(s), memtest.Offline().Roles(model.MayCall)
	for range transcript.Turns() {
		turn := m.Record(ctx, roles, transcript, nil).UpdateMemory(ctx, roles)
		turns = append(turns, turn)
		m = turn.After
	}
	return turns
}

func TestACallAndItsResultsStayOrLeaveTogether(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		s, transcript := memtest.AnyToolSettings.Draw(t, "settings"), memtest.AnyToolConversation.Draw(t, "conversation")
		s.Format = memory.FormatChat
		for _, turn := range replayTools(s, transcript) {
			prompts := []memory.Prompt{turn.After.Preview()}
			for _, r := range turn.MadeRequests() {
				prompts = append(prompts, turn.RequestPrompt(r))
			}
			for _, p := range prompts {
				messages := p.Messages()
				if faults := conversation.FindToolFaults(messages); faults != (conversation.ToolFaults{}) {
					t.Fatalf("%+v in\n%s", faults, p.Text())
				}
				first := slices.IndexFunc(messages, func(m conversation.ChatMessage) bool { return m.Role != conversation.System })
				if ours := !policy.StrategyOf(p.Memory.Settings).ByRules(); ours && first >= 0 && messages[first].Role != conversation.User {
					t.Fatalf("the messages do not start with the user's:\n%s", p.Text())
				}
			}
		}
	})
}

func TestEachRequestIsBilledForWhatItsPromptHolds(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		s, transcript := memtest.AnyToolSettings.Draw(t, "settings"), memtest.AnyToolConversation.Draw(t, "conversation")
		for _, turn := range replayTools(s, transcript) {
			for _, r := range turn.MadeRequests() {
				p, byPart := turn.RequestPrompt(r), map[memory.Part]int{}
				for piece := range p.Pieces() {
					byPart[piece.Part] += piece.Tokens
				}
				for _, part := range policy.PartOrder {
					if byPart[part] != r.Parts.Of(part) {
						t.Fatalf("%s has %d tokens and is billed %d:\n%s", part, byPart[part], r.Parts.Of(part), p.Text())
					}
				}
				if ours := !policy.StrategyOf(p.Memory.Settings).ByRules(); ours && !p.HoldsInput() {
					t.Fatalf("%s dropped the task", s.Strategy)
				}
			}
		}
	})
}

func TestARebuildEndsWhereAReplayOfToolsDoes(t *testing.T) {
	roles := memtest.Offline().Roles(model.MayCall)
	memtest.Check(t, func(rt *rapid.T) {
		s, transcript := memtest.AnyToolSettings.Draw(rt, "settings"), memtest.AnyToolConversation.Draw(rt, "conversation")
		turns := replayTools(s, transcript)
		want, got := turns[len(turns)-1].After, policy.New(s).Rebuild(t.Context(), roles, transcript, nil)
		if got.Bounds != want.Bounds || got.Summary.Text != want.Summary.Text {
			rt.Fatalf("rebuilt %+v\nreplayed %+v", got.State, want.State)
		}
	})
}

func TestTurnsOfAnyLengthKnowTheirBounds(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		transcript, turn := memtest.AnyToolConversation.Draw(t, "conversation"), 0
		for i, m := range transcript {
			if m.Role == conversation.User {
				turn++
				if transcript.Start(turn) != i {
					t.Fatalf("turn %d starts at %d, not %d", turn, i, transcript.Start(turn))
				}
			}
			if transcript.TurnOf(i) != turn || transcript[:i].Turns() != turn-1 {
				t.Fatalf("message %d is in turn %d, not %d, after %d", i, turn, transcript.TurnOf(i), transcript[:i].Turns())
			}
		}
		if transcript.Turns() != turn || transcript.End(turn) != len(transcript) {
			t.Fatalf("%d turns end at %d", transcript.Turns(), transcript.End(turn))
		}
	})
}

// lookUps has a short turn, and then one that makes two calls with long results.
func lookUps() conversation.Transcript {
	step := func(id string) []*conversation.Message {
		call := conversation.NewCallMessage("Looking.", conversation.ToolCall{ID: id, Name: "find", Arguments: "{}"})
		return []*conversation.Message{call, conversation.NewResultMessage(id, "find", strings.Repeat("word ", 400))}
	}
	return memtest.Transcript("Hello.", "Hi.").
		Append(slices.Concat([]*conversation.Message{conversation.NewMessage(conversation.User, "Find it.")}, step("a"), step("b"),
			[]*conversation.Message{conversation.NewMessage(conversation.Assistant, "Found.")})...).
		Append(conversation.NewMessage(conversation.User, "Thanks."), conversation.NewMessage(conversation.Assistant, "Welcome."))
}

func TestALibrarysSurprisesAreRemarkedOnAtTheirRequest(t *testing.T) {
	for _, tc := range []struct {
		settings      []string
		turn, request int
		want          string
	}{
		{[]string{"preset", "langchain-trim", "limit", "300"}, 2, 2, "Only the system prompt was sent"},
		{[]string{"preset", "langchain-summarize", "trigger", "600", "keep", "2"}, 2, 3, "of this very turn was summarised"},
		{[]string{"preset", "langchain-summarize", "trigger", "600", "keep", "2", "summary_reads", "541"}, 2, 3, "saw just the last 541"},
		{[]string{"preset", "langchain-summarize", "trigger", "600", "keep", "2", "summary_reads", "100"}, 2, 3, "No summary call was made"},
		{[]string{"preset", "agents-session", "keep", "3"}, 3, 1, "without what came before it"},
		{[]string{"preset", "agents-session", "keep", "1"}, 2, 1, "opens with a message of the AI's"},
		{[]string{"preset", "llamaindex", "limit", "500"}, 2, 3, "over its limit of 350, because these rules do not check it"},
		{[]string{"preset", "llamaindex", "limit", "5"}, 2, 3, "because these rules do not cut into the current turn"},
		{[]string{"preset", "langchain-trim", "limit", "300", "instructions", ""}, 2, 2, "No message was sent"},
		{[]string{"strategy", "trim-summary", "check", "turn", "limit", "9", "summary_reads", "100"}, 3, 1, "No summary call was made"},
		{[]string{"strategy", "buffer", "clear", "placeholder", "clear_keep", "0"}, 2, 2, "The model never saw 1 tool result whole"},
	} {
		turn := replayTools(memtest.Settings(tc.settings...), lookUps())[tc.turn-1]
		if got := strings.Join(policy.Remarks(turn, turn.Request(tc.request)), " "); !strings.Contains(got, tc.want) {
			t.Errorf("%v: got %q", tc.settings, got)
		}
	}
	for _, p := range policy.Presets {
		for _, turn := range replayTools(policy.WithChoice(policy.Defaults(), p.Name), lookUps()) {
			if remarks := policy.Remarks(turn, *turn.LastRequest()); len(remarks) > 0 {
				t.Errorf("%s, with its defaults: %q", p.Name, remarks)
			}
		}
	}
}

func TestAShareOfTheLimitIsRoundedAsInPython(t *testing.T) {
	for limit, want := range map[string]int{"700": 489, "1000": 700, "30000": 21000} {
		if s := memtest.Settings("preset", "llamaindex", "limit", limit); s.WindowLimit() != want {
			t.Errorf("a limit of %s leaves the window %d, want %d", limit, s.WindowLimit(), want)
		}
	}
}

func TestRulesNeitherSendNorCutAtTheEmptyInputBeforeAGreeting(t *testing.T) {
	greeting := memtest.Transcript("", "Welcome.", "Hello.", "Hi.")
	for preset, want := range map[string][]string{
		"langchain-trim": {"Hello."}, "langchain-summarize": {"Welcome.", "Hello."},
		"agents-session": {"Welcome.", "Hello."}, "llamaindex": {"Welcome.", "Hello."},
	} {
		var sent []string
		for _, m := range replayTools(memtest.Settings("preset", preset, "instructions", ""), greeting)[1].Prompt().Messages() {
			sent = append(sent, m.Content)
		}
		if !slices.Equal(sent, want) {
			t.Errorf("%s sent %q, want %q", preset, sent, want)
		}
	}
}

func TestTheSummariserReadsOnlyTheLastLinesOfAnInputThatOverflows(t *testing.T) {
	paste := "First line.\n" + strings.Repeat("Some more of the same.\n", 3000) + "Last line."
	s := memtest.Settings("preset", "langchain-summarize", "trigger", "100", "keep", "1")
	turn := replayTools(s, memtest.Transcript(paste, "Read.", "Thanks.", "Welcome."))[1]
	fold := memory.UpdateBy(memory.SummaryStep, turn.LastRequest().Updates)
	sent := policy.RequestText(turn.After, *fold)
	if strings.Contains(sent, "First line.") || !strings.Contains(sent, "Last line.") || fold.Call.InputTokens > 5000 {
		t.Errorf("it was sent %d bytes, billed as %d tokens", len(sent), fold.Call.InputTokens)
	}
	if remarks := strings.Join(policy.Remarks(turn, *turn.LastRequest()), " "); !strings.Contains(remarks, "saw just the last 4,000 tokens") {
		t.Errorf("got %q", remarks)
	}
}

func TestRecallSearchesWhatTheRulesDropAsTheInputArrives(t *testing.T) {
	transcript := memtest.Transcript("My cat is called Miso.", "Noted.", "What is my cat called?", "Miso.")
	turn := replayTools(memtest.Settings("preset", "langchain-trim", "instructions", "", "limit", "20", "recall", "200"), transcript)[1]
	if recalled := indexesIn(policy.RecallIn(turn.Lookups).Recalled()); turn.LastRequest().WindowStart != 2 || !slices.Equal(recalled, []int{0, 1}) {
		t.Errorf("recalled %v beside %+v", recalled, turn.LastRequest().Bounds)
	}
}

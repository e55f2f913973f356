package chat_test

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/model/builtin"
	"memplay/memory/policy"
)

// Whatever is done to a chat, each message is in one place, the prompt agrees, and the store has it all.
func TestEachMessageIsInExactlyOnePlace(t *testing.T) {
	r := newRig(t)
	memtest.Check(t, func(t *rapid.T) {
		settings := rapid.Custom(func(t *rapid.T) memory.Settings {
			s := memtest.AnySettings.Draw(t, "settings")
			s.Summarizer = rapid.SampledFrom([]string{memory.Builtin, memtest.Writer}).Draw(t, "summarizer")
			s.Embedder = rapid.SampledFrom([]string{"", memtest.Embedder}).Draw(t, "embedder")
			return s
		})
		s := r.start(t, settings.Draw(t, "first settings"))
		send := func(t *rapid.T) {
			r.provider.Script(nil)
			if rapid.IntRange(0, 3).Draw(t, "luck") == 0 {
				r.provider.Script(memtest.Always(memtest.Say("")))
			}
			s.send(memtest.AnyText.Draw(t, "input"))
		}
		t.Repeat(map[string]func(*rapid.T){
			"send": send, "send more": send,
			"configure": func(t *rapid.T) {
				next, calls := settings.Draw(t, "new settings"), len(r.provider.Requests())
				s.now(r.Configure(ctx, s.ID, func(old *memory.Settings) error { *old = next; return nil }))
				if len(r.provider.Requests()) != calls {
					t.Fatal("a change of settings called the model")
				}
			},
			"catch up": func(t *rapid.T) {
				r.provider.Script(nil)
				promised, before := s.PendingCalls(), len(r.provider.Requests())
				s.catchUp()
				if s.PendingCalls() > 0 || len(r.provider.Requests())-before > promised {
					t.Fatalf(
						"%d calls were promised, %d made, and %d messages are pending",
						promised,
						len(r.provider.Requests())-before,
						s.Memory.PendingCount(),
					)
				}
			},
			"undo or fork": func(t *rapid.T) {
				switch {
				case len(s.History) == 0:
					t.Skip()
				case rapid.Bool().Draw(t, "undo"):
					s.undo()
				default:
					s = s.fork(rapid.IntRange(1, len(s.History)).Draw(t, "turn"))
				}
			},
			"across chats": func(t *rapid.T) {
				if len(s.History) == 0 {
					t.Skip()
				}
				s.changeAcrossChats(t)
			},
			"edit": func(t *rapid.T) {
				if !s.Memory.Summarizes() {
					t.Skip()
				}
				s.edit(rapid.SampledFrom([]string{"", "By hand."}).Draw(t, "text"))
			},
			"": func(t *rapid.T) {
				checkPlaces(t, s.Memory)
				checkSame(t, s.reloaded(), s.Chat)
			},
		})
	})
}

// changeAcrossChats may call no model, and may take nothing off the bill.
func (s *session) changeAcrossChats(t *rapid.T) {
	r, calls, bill := s.rig, len(s.rig.provider.Requests()), chat.BillOf(s.Charges()).Tokens()
	switch rapid.IntRange(0, 4).Draw(t, "change") {
	case 0:
		s.now(r.Forget(ctx, s.ID, "rome"))
		if places, _ := s.PlacesOf("Rome"); places != nil {
			t.Fatalf("it survives in %+v", places)
		}
	case 1:
		transcript := s.Memory.Transcript
		s.now(r.DeleteChat(ctx, s.ID, transcript.ChatOf(rapid.IntRange(0, len(transcript)-1).Draw(t, "message")).Number))
	case 2:
		if all := policy.Memories(s.Memory); all.Count() > 0 && all.Get(0).IsStored() {
			s.now(r.CorrectMemory(ctx, s.ID, all.Get(0).Text, rapid.SampledFrom([]string{"", "I like Rome."}).Draw(t, "text")))
		}
	default:
		s.now(r.StartLaterChat(ctx, s.ID, 3))
	}
	verify.Equal(t, len(r.provider.Requests()), calls)
	verify.Equal(t, chat.BillOf(s.Charges()).Tokens(), bill)
}

func checkPlaces(t *rapid.T, m memory.Memory) {
	if bounds := []int{0, m.SummaryStart, m.PendingStart, m.WindowStart, len(m.Transcript)}; !slices.IsSorted(bounds) {
		t.Fatalf("the ranges overlap: %v", bounds)
	}
	if !m.Summarizes() && (m.SummaryStart != m.WindowStart || m.Summary.Text != "") {
		t.Fatalf("%s has a summary or pending messages: %+v", m.Settings.Strategy, m.State)
	}
	// Rules may check only before a request, so that the reply can take the window over its limit.
	if policy.Limit.InUse(*m.Settings) && !policy.StrategyOf(m.Settings).ByRules() && m.WindowTokens() > m.Settings.Limit ||
		m.SummaryTokens() > m.Settings.SummaryLimit {
		t.Fatalf("the window has %d tokens and the summary %d", m.WindowTokens(), m.SummaryTokens())
	}
	sent := map[*conversation.Message][]memory.Part{}
	for piece := range m.Preview().Pieces() {
		sent[piece.Message] = append(sent[piece.Message], piece.Part)
	}
	for i, message := range m.Transcript {
		want := map[memory.Place][]memory.Part{memory.InWindow: {memory.PartWindow}, memory.Pending: {memory.PartPending}}[m.Place(i)]
		if !slices.Equal(sent[message], want) {
			t.Fatalf("message %d is %s, and is sent as %v", i, m.Place(i), sent[message])
		}
	}
}

func checkSame(t *rapid.T, got, want *chat.Chat) {
	verify.Equal(t, got.Settings, want.Settings)
	verify.Equal(t, got.Memory.State, want.Memory.State)
	verify.Equal(t, got.Memory.Transcript.WholeDigest(), want.Memory.Transcript.WholeDigest())
	verify.Equal(t, lab.MemoryJSON{}.WithSaved(got.Memory, nil), lab.MemoryJSON{}.WithSaved(want.Memory, nil))
	verify.Equal(t, got.Memory.History("notes").Digest(), want.Memory.History("notes").Digest())
	verify.Equal(t, got.PendingCalls(), want.PendingCalls())
	verify.Equal(t, got.Edit(), want.Edit())
	verify.Equal(t, got.Totals(got.Turns), want.Totals(want.Turns))
	for _, charge := range got.Charges() {
		size := charge.InputTokens
		if charge.Purpose == memory.ForReply && charge.Request != nil && charge.Turn <= len(got.History) {
			size = min(size, got.History[charge.Turn-1].LastRequest().Parts.Total()) // what it quoted of a deleted chat has gone
		}
		if charge.Request != nil && charge.Request() == "" && size > 3 { // rules can leave a prompt only its framing
			t.Fatalf("a call cannot be opened: %+v", charge)
		}
	}
	for i, turn := range want.History {
		if m := turn.Prompt().Memory; turn.LastRequest().Parts.Of(policy.PartRecall) > policy.RecallBudget(m) ||
			slices.ContainsFunc(policy.RecallIn(turn.Lookups).Recalled(), func(s memory.Span) bool { return !policy.Recallable(m, s.From) || !policy.Recallable(m, s.To-1) }) {
			t.Fatalf("turn %d recalled %v in %d tokens, with %+v", i+1, policy.RecallIn(turn.Lookups).Recalled(), turn.LastRequest().Parts.Of(policy.PartRecall), m.Bounds)
		}
		for part, limit := range map[memory.Part]*policy.Field{
			policy.PartSaved: policy.SavedLimit, policy.PartProfile: policy.ProfileLimit, policy.PartPastChats: policy.PastChatsLimit,
		} {
			if size := turn.LastRequest().Parts.Of(part); size > limit.Number(turn.Before.Settings) {
				t.Fatalf("turn %d has %d tokens of %s:\n%s", i+1, size, part, turn.Prompt().Text())
			}
		}
		if a, b := lab.ReportTurn(*got.History[i], true, nil), lab.ReportTurn(*turn, true, nil); !reflect.DeepEqual(a, b) {
			t.Fatalf("turn %d: the store has %+v, the server %+v", i+1, a, b)
		}
	}
}

func TestReplayEqualsLiveChat(t *testing.T) {
	r := newRig(t)
	memtest.Check(t, func(t *rapid.T) {
		settings := memtest.AnySettings.Draw(t, "settings")
		settings.Agent = false // a replay keeps the recorded reply, so it takes no steps
		live := r.start(t, settings)
		for i, input := range rapid.SliceOfN(memtest.AnyText, 1, 12).Draw(t, "inputs") {
			if i > 0 && rapid.IntRange(0, 4).Draw(t, "later") == 0 {
				live.now(r.StartLaterChat(ctx, live.ID, 1))
			}
			live.send(input)
		}
		replay, err := lab.NewReplayer(live.reloaded().Memory.Transcript, nil, memtest.Offline()).Replay(ctx, settings, model.MayCall, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, turn := range live.reloaded().History {
			want, got := lab.ReportTurn(*turn, true, nil), lab.ReportTurn(replay.Turns[i], true, nil)
			if replay.Turns[i].After.Transcript.InEmptyChat() { // a replay knows that the chat ends there, and spares its last summary
				got.Memory, got.Calls, got.Warning = want.Memory, want.Calls, want.Warning
			}
			for i := range got.Calls {
				got.Calls[i].Model = memory.Builtin // a replay's replies are scripted
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("turn %d:\nreplay %+v\nlive   %+v", i+1, got, want)
			}
		}
		rebuilt := policy.New(settings).Rebuild(ctx, memory.Roles{Writer: builtin.Model{}}, live.Memory.Transcript, nil).Reread(ctx, memory.Roles{Writer: builtin.Model{}}, nil)
		if !reflect.DeepEqual(lab.ReportMemory(rebuilt), lab.ReportMemory(live.Memory)) {
			t.Fatalf("rebuilt %+v\nlive    %+v", rebuilt.State, live.Memory.State)
		}
	})
}

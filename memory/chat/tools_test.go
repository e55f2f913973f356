package chat_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
)

// importWith goes through a file, as a user would.
func (r *rig) importWith(t *testing.T, transcript conversation.Transcript, settings memory.Settings) *session {
	var file bytes.Buffer
	if err := (&formats.Scenario{Transcript: transcript}).WriteJSON(&file, settings); err != nil {
		t.Fatal(err)
	}
	scenario, err := formats.Read(&file, 0, formats.UsualLimits)
	if err != nil {
		t.Fatal(err)
	}
	c, _, err := r.Import(ctx, scenario)
	return r.start(t, settings).now(c, err)
}

func TestAChatWithToolsIsStoredForkedAndContinuedWhole(t *testing.T) {
	r := newRig(t)
	memtest.Check(t, func(rt *rapid.T) {
		settings, transcript := memtest.AnyToolSettings.Draw(rt, "settings"), memtest.AnyToolConversation.Draw(rt, "conversation")
		s := r.importWith(t, transcript, settings)
		if s.Memory.Transcript.Digest() != transcript.Digest() || s.Settings != settings {
			rt.Fatalf("the file gave %+v\n%v", s.Settings, s.Memory.Transcript.Messages())
		}
		replay, err := lab.NewReplayer(transcript, nil, memtest.Offline()).Replay(ctx, settings, model.MayCall, nil)
		if err != nil {
			rt.Fatal(err)
		}
		for i, turn := range s.reloaded().History {
			got, want := lab.ReportTurn(*turn, true, nil).Requests, lab.ReportTurn(replay.Turns[i], true, nil).Requests
			if !reflect.DeepEqual(got, want) {
				rt.Fatalf("turn %d:\nstored %+v\nreplay %+v", i+1, got, want)
			}
		}
		fork := s.fork(rapid.IntRange(1, s.Turns).Draw(rt, "fork at")).send("And now?")
		checkSame(rt, fork.reloaded(), fork.Chat)
		s.send("And now?").undo()
		checkSame(rt, s.reloaded(), s.Chat)
	})
}

func TestCatchingUpUnderRulesEndsWhereAReplayDoes(t *testing.T) {
	r := newRig(t)
	r.provider.Script(memtest.Always(memtest.Say("A long summary of " + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), ", ") + ".")))
	transcript, _ := memtest.LongConversation(1, 12, 0)
	s := r.importWith(t, transcript, memtest.Settings(
		"summarizer", memtest.Writer, "preset", "langchain-summarize", "trigger", "200", "keep", "2"))
	promised := s.PendingCalls()
	s.catchUp()
	made := len(r.provider.Requests())
	replay := s.replayInLab()
	if made < 2 || made > promised {
		t.Fatalf("%d calls were promised, %d made and %d in all; the bill has %d", promised, made, len(r.provider.Requests()), len(s.Charges()))
	}
	verify.Equal(t, len(r.provider.Requests()), made)
	verify.Equal(t, len(s.reloaded().Charges()), 12+made)
	if s.PendingCalls() != 0 || s.Memory.Bounds != replay.Memory.Bounds {
		t.Errorf("the chat has %+v and the replay %+v", s.Memory.Bounds, replay.Memory.Bounds)
	}
}

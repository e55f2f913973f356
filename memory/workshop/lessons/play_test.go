package lessons

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"memplay/memory/conversation"
)

func TestTheToolExampleHasAFactInItsFirstResultAlone(t *testing.T) {
	example, err := ToolExample()
	must(t, err)
	if len(example.Notices) > 0 || example.Instructions == "" || example.ToolSchemas == "" {
		t.Errorf("got the notices %q, the instructions %q and the schemas %q", example.Notices, example.Instructions, example.ToolSchemas)
	}
	firstResult := slices.IndexFunc(example.Transcript, func(m *conversation.Message) bool { return m.Role == conversation.Tool })
	for i, m := range example.Transcript {
		if strings.Contains(m.Readable(), example.Probes[0].Expect[0]) != (i == firstResult) {
			t.Errorf("message %d is %q", i, m.Readable())
		}
	}
}

func TestAStoppedRecordingGoesOnWhereItWas(t *testing.T) {
	tutor, ctx := newTutor(t), t.Context()
	example, err := ToolExample()
	must(t, err)
	c, err := tutor.Open(ctx, "tool-calls", false)
	must(t, err)
	if err := tutor.Run(ctx, c.ID, 0, nil, walkout{}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	must(t, tutor.Run(ctx, c.ID, 0, nil, quietStage{}))
	g, c, err := tutor.guideAt(ctx, c.ID, 0)
	must(t, err)
	if c.Memory.Transcript.Digest() != example.Transcript.Digest() || c.Settings.ToolSchemas != example.ToolSchemas || g.Outcome.OffScript {
		t.Errorf("got %+v after %d turns", g.Outcome, c.Turns)
	}
}

// Stored progress holds these versions, and a learner whose lesson has another must start it again.
func TestPlayChangesTheVersionOnlyOfALessonThatUsesIt(t *testing.T) {
	const released = "8c212e7ce6a5f7c0"
	l := &Lesson{Steps: []Step{{Scene: Scene{Script: []Exchange{{User: "a", AI: "b"}}, Ask: "c"}}}}
	if got := l.scriptVersion(); got != released {
		t.Errorf("got %s", got)
	}
	l.Steps[0].Play = playTools
	if l.scriptVersion() == released {
		t.Error("the version is the same with a recording")
	}
}

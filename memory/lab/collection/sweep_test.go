package collection_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

func collectionOf(t testing.TB, conversations ...*formats.Scenario) *collection.Collection {
	t.Helper()
	c := &collection.Collection{Client: memtest.Offline()}
	c.Source = func(visit func(collection.Conversation) error) error {
		for i, s := range conversations {
			if err := visit(collection.Conversation{Name: fmt.Sprint("#", i+1), Scenario: s}); err != nil {
				return err
			}
		}
		return nil
	}
	var err error
	if c.Survey, _, err = collection.SurveyOf(t.Context(), c.Source); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAStoppedSweepGoesOnWhereItWas(t *testing.T) {
	for _, conversations := range []int{1, 5} {
		var all []*formats.Scenario
		for seed := range conversations {
			conversation, probes := memtest.LongConversation(uint64(seed), 10, 2)
			all = append(all, &formats.Scenario{Transcript: conversation, Probes: probes})
		}
		c := collectionOf(t, all...)
		sweep, err := c.SweepFor(lab.SweepRequest{}, policy.Defaults())
		if err != nil {
			t.Fatal(err)
		}
		var resumed, inOneGo collection.FinishedReplays
		var reports []collection.Progress
		ctx, stop := context.WithCancel(t.Context())
		c.Report = func(p collection.Progress) {
			reports = append(reports, p)
			if 2*p.Done >= p.Total {
				stop()
			}
		}
		if _, err := c.Tune(ctx, sweep, &resumed, nil); !errors.Is(err, context.Canceled) {
			t.Fatalf("a sweep that was stopped ends with %v", err)
		}
		atStop, before := reports[len(reports)-1], len(reports)
		if _, err := c.Tune(t.Context(), sweep, &resumed, nil); err != nil {
			t.Fatal(err)
		}
		if replays := len(reports) - before - 1; replays == 0 || replays != atStop.Total-atStop.Done {
			t.Errorf("%d replays followed a stop at %+v", replays, atStop)
		}
		if _, err := c.Tune(t.Context(), sweep, &inOneGo, nil); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(resumed.Tuning(sweep).JSON(), inOneGo.Tuning(sweep).JSON()) {
			t.Errorf("on %d conversations, the stop changed the results", conversations)
		}
	}
}

package lab

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func TestALongReplayGivesUpTheProcessorAsItGoes(t *testing.T) {
	transcript, _ := memtest.LongConversation(1, 10, 0)
	synctest.Test(t, func(t *testing.T) {
		replayer, turnsTaken, held := NewReplayer(transcript, nil, memtest.Offline()), 0, false
		replayer.Scheduler = func(context.Context) (func(), error) {
			turnsTaken, held = turnsTaken+1, true
			return func() { held = false }, nil
		}
		r, err := replayer.Replay(t.Context(), policy.Defaults(), model.MayCall, func(memory.Turn) {
			time.Sleep(memory.TimeSlice / 2)
		})
		if err != nil {
			t.Fatalf("%d turns at the processor, %v", turnsTaken, err)
		}
		verify.Equal(t, len(r.Turns), 10)
		verify.Equal(t, turnsTaken, 5)
		if held {
			t.Fatalf("%d turns at the processor, %v", turnsTaken, err)
		}
	})
}

package room

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"memplay/memory/memtest/verify"
)

func TestOnePersonsBacklogHoldsUpAnotherByOneTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, served := newFairQueue(1), make(chan string, 9)
		told := map[string][]int{}
		for _, person := range strings.Fields("a a a a b c b") {
			go func() {
				leave, _ := q.enter(t.Context(), person, func(ahead int) {
					if person == "c" {
						told[person] = append(told[person], ahead)
					}
				})
				served <- person
				time.Sleep(time.Second)
				leave()
			}()
			synctest.Wait()
		}
		var order string
		for range 7 {
			order += <-served
		}
		time.Sleep(time.Second)
		verify.Equal(t, order, "abcabaa")
		verify.Equal(t, len(told["c"]), 2)
		verify.Equal(t, told["c"][0], 1)
		verify.Equal(t, told["c"][1], 0)
	})
}

func TestAPersonTakesOnePlaceAndCanGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newFairQueue(2)
		enter := func(person string) (func(), error) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			return q.enter(ctx, person, func(int) {})
		}
		leave, _ := enter("a")
		_, second := enter("a")
		_, other := enter("b")
		_, third := enter("c")
		leave()
		_, later := enter("c")
		if !errors.Is(second, context.DeadlineExceeded) || other != nil || !errors.Is(third, context.DeadlineExceeded) || later != nil {
			t.Errorf("got %v, %v, %v and %v", second, other, third, later)
		}
	})
}

func TestWrongCodesAreLimitedByClientAndInAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAttempts()
		want := func(err error, client string, right bool, times int) {
			t.Helper()
			for range times {
				if got := a.try(client, right); !errors.Is(got, err) {
					t.Fatalf("%s: got %v, want %v", client, got, err)
				}
			}
		}
		want(nil, "room", true, 500)
		want(ErrWrongCode, "guesser", false, 10)
		want(ErrTooManyTries, "guesser", true, 1)
		want(nil, "room", true, 1)
		for i := range 290 {
			want(ErrWrongCode, string(rune(i)), false, 1)
		}
		want(ErrTooManyTries, "new", false, 1)
		time.Sleep(time.Minute)
		want(nil, "guesser", true, 1)
	})
}

package room

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"

	"memplay/memory/chat/documents"
	"memplay/memory/model"
	"memplay/memory/text/prose"
)

// Ledger is the tokens that each participant has spent on real models, by the id of their seat. A call is
// entered at its highest possible cost and corrected afterwards, so a crash can only overstate the spending.
type Ledger map[string]int

// Total is what the room has spent.
func (l Ledger) Total() (total int) {
	for _, spent := range l {
		total += spent
	}
	return total
}

func (s Seat) ledger() documents.Doc[Ledger] {
	return documents.Doc[Ledger]{Store: s.room.store, Key: "ledger/" + s.workshop}
}

// Ledger returns the ledger of the seat's workshop.
func (s Seat) Ledger(ctx context.Context) (Ledger, error) { return s.ledger().Read(ctx) }

// Allowance is what a participant may still spend, under the tighter of the two budgets.
type Allowance struct {
	Left int
	// OfRoom is true if it is the room's budget that binds.
	OfRoom bool
}

// Capped reports whether any budget applies to the seat.
func (s Seat) Capped() bool { return !s.Presents() && s.Budgets != Budgets{} }

// Allowance works out what the seat may still spend, given the ledger.
func (s Seat) Allowance(l Ledger) Allowance {
	a := Allowance{Left: math.MaxInt}
	if s.Budgets.Each > 0 {
		a.Left = s.Budgets.Each - l[s.ID]
	}
	if left := s.Budgets.Room - l.Total(); s.Budgets.Room > 0 && left < a.Left {
		a = Allowance{Left: left, OfRoom: true}
	}
	a.Left = max(0, a.Left)
	return a
}

const (
	// leastOutput is the shortest answer that is worth a call.
	leastOutput = 16
	// ordinaryOutput is what one call may always set aside, even from a small room's budget.
	ordinaryOutput = 4096
)

// mostOutput keeps one call from setting aside so much of the room's budget that the others must wait.
func (b Budgets) mostOutput() int { return max(ordinaryOutput, b.Room/10) }

type waitingKey struct{}

// Served is what a Waiting func is told when the wait is over.
const Served = -1

// WithWaiting has calls under ctx tell report how many others wait in front of them, if they must wait.
func WithWaiting(ctx context.Context, report func(ahead int)) context.Context {
	return context.WithValue(ctx, waitingKey{}, report)
}

// Admit makes a Seat a model.Limiter. The presenter queues like anyone else, and has no budget.
func (s Seat) Admit(ctx context.Context, input, output int) (allowed int, done func(used int), err error) {
	report, _ := ctx.Value(waitingKey{}).(func(int))
	waited := false
	leave, err := s.room.model.enter(ctx, s.ID, func(ahead int) {
		waited = report != nil
		if waited {
			report(ahead)
		}
	})
	if err != nil {
		return 0, nil, err
	}
	if waited {
		report(Served)
	}
	if s.Presents() {
		return output, func(int) { leave() }, nil
	}
	state, err := s.room.State(ctx) // the presenter may have changed the budgets during a long job
	if err != nil {
		leave()
		return 0, nil, err
	}
	s.Budgets = s.room.Budgets(state)
	if s.Budgets.Room > 0 {
		output = min(output, s.Budgets.mostOutput())
	}
	if allowed, err = s.reserve(ctx, input, output); err != nil {
		leave()
		return 0, nil, err
	}
	return allowed, func(used int) {
		defer leave()
		s.release(context.WithoutCancel(ctx), used-input-allowed)
	}, nil
}

// reservations counts this server's running calls. Each has tokens set aside in the ledger, and usually gives most of them back.
type reservations struct {
	mu       sync.Mutex
	open     int
	released signal
}

var errReservedByOthers = errors.New("other calls hold the tokens")

// reserve enters a call in the ledger. If the room's budget is short while other calls have reserved some of it, it waits for them.
func (s Seat) reserve(ctx context.Context, input, output int) (allowed int, err error) {
	reserved := &s.room.reservations
	for {
		reserved.mu.Lock()
		_, err = s.ledger().Revise(ctx, func(l *Ledger) error {
			a := s.Allowance(*l)
			allowed = min(output, a.Left-input)
			switch {
			case allowed < output && a.OfRoom && reserved.open > 0:
				return errReservedByOthers
			case allowed < min(output, leastOutput):
				return a.refusal(input + min(output, leastOutput))
			}
			l.add(s.ID, input+allowed)
			return nil
		})
		if err == nil {
			reserved.open++
		}
		released := reserved.released.next()
		reserved.mu.Unlock()
		if !errors.Is(err, errReservedByOthers) {
			return allowed, err
		}
		select {
		case <-released:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

func (s Seat) release(ctx context.Context, correction int) {
	reserved := &s.room.reservations
	reserved.mu.Lock()
	defer reserved.mu.Unlock()
	_, err := s.ledger().Revise(ctx, func(l *Ledger) error {
		l.add(s.ID, correction)
		return nil
	})
	if err != nil {
		slog.Warn("a call stays in the ledger at its most", "error", err)
	}
	reserved.open--
	reserved.released.fire()
}

func (l *Ledger) add(seat string, tokens int) {
	if *l == nil {
		*l = Ledger{}
	}
	(*l)[seat] += tokens
}

func (a Allowance) refusal(needed int) error {
	whose := "your"
	if a.OfRoom {
		whose = "the room's"
	}
	return model.BudgetError(fmt.Sprintf("%s budget has %s left, and this call needs at least %s; the built-in model is free",
		whose, prose.Count(a.Left, "token"), prose.Number(needed)))
}

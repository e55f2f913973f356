package room

import (
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/model"
)

// Budgets are the most tokens that participants may spend on real models. A budget of 0 is none.
type Budgets struct {
	Each int `json:"each"`
	Room int `json:"room"`
}

// ByDefault stands in a Config for a budget that the operator has not set.
const ByDefault = -1

// PaidBudgets are the defaults once a paid model is on offer. Until then there are none.
var PaidBudgets = Budgets{Each: 100_000, Room: 3_000_000}

// changedBudgets are those that the presenter has set, with ByDefault for one that they have not. They hold until a new workshop starts,
// or the server is started with other flags.
type changedBudgets struct {
	To    Budgets `json:"to"`
	Flags Budgets `json:"flags"`
}

// or has the other's budget in place of each that is ByDefault.
func (b Budgets) or(other Budgets) Budgets {
	if b.Each == ByDefault {
		b.Each = other.Each
	}
	if b.Room == ByDefault {
		b.Room = other.Room
	}
	return b
}

func (r *Room) flags() Budgets { return Budgets{Each: r.Budget, Room: r.RoomBudget} }

// Budgets returns those in force in a state of the room.
func (r *Room) Budgets(s State) Budgets {
	b := r.flags()
	if s.Changed != nil && s.Changed.Flags == b {
		b = s.Changed.To.or(b)
	}
	var defaults Budgets
	isPaid := func(spec string) bool { return spec != memory.Builtin && !model.IsLocal(spec) }
	if slices.ContainsFunc(r.chats.Models().Priceable(), isPaid) {
		defaults = PaidBudgets
	}
	return b.or(defaults)
}

// SetBudgets takes effect from the next call. What has been spent still counts. A budget that is ByDefault stays as it is.
func (r *Room) SetBudgets(ctx context.Context, b Budgets) error {
	_, err := r.state().Revise(ctx, func(s *State) error {
		now := &changedBudgets{To: b, Flags: r.flags()}
		if s.Changed != nil {
			now.To = b.or(s.Changed.To)
		}
		s.Changed = now
		return nil
	})
	return err
}

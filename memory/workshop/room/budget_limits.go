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

// changedBudgets are those that the presenter has set. They hold until the server is started with other flags.
type changedBudgets struct {
	To    Budgets `json:"to"`
	Flags Budgets `json:"flags"`
	IsSet bool    `json:"set"`
}

func (r *Room) flags() Budgets { return Budgets{Each: r.Budget, Room: r.RoomBudget} }

// Budgets returns those in force in a state of the room.
func (r *Room) Budgets(s State) Budgets {
	b := r.flags()
	if s.Changed.IsSet && s.Changed.Flags == b {
		return s.Changed.To
	}
	var defaults Budgets
	isPaid := func(spec string) bool { return spec != memory.Builtin && !model.IsLocal(spec) }
	if slices.ContainsFunc(r.chats.Models().Priceable(), isPaid) {
		defaults = PaidBudgets
	}
	if b.Each == ByDefault {
		b.Each = defaults.Each
	}
	if b.Room == ByDefault {
		b.Room = defaults.Room
	}
	return b
}

// SetBudgets takes effect from the next call. What has been spent still counts.
func (r *Room) SetBudgets(ctx context.Context, b Budgets) error {
	if b.Each < 0 || b.Room < 0 {
		return memory.InputError("a budget cannot be negative; 0 lifts it")
	}
	_, err := r.state().Revise(ctx, func(s *State) error {
		s.Changed = changedBudgets{To: b, Flags: r.flags(), IsSet: true}
		return nil
	})
	return err
}

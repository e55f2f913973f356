package experiment

import (
	"context"
	"errors"

	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/policy"
)

// RecordedBill is what an application's conversation cost.
type RecordedBill struct {
	cost.Bill
	// IsByUsage is false if the provider's count is missing, so that the bill is our estimate.
	IsByUsage bool
}

type billKey struct {
	chat         chat.Ref
	revision     int64
	defaultModel string
}

// RecordedBills gives those of some watched chats by their ids. It leaves out any that has been deleted or has no turn.
func RecordedBills(ctx context.Context, chats *chat.Service, heads []chat.Head, prices cost.Prices, cache *Cache) (map[string]RecordedBill, error) {
	bills := map[string]RecordedBill{}
	for _, head := range heads {
		key := billKey{chat: head.Ref(), revision: head.Revision, defaultModel: prices.DefaultModel()}
		bill, isKnown := cache.bills.Get(key)
		if !isKnown {
			c, err := chats.Get(ctx, head.ID)
			if errors.Is(err, chat.ErrNotFound) || err == nil && c.Last() == nil {
				continue
			}
			if err != nil {
				return nil, err
			}
			end, err := OnChat(chats, c, nil, prices, cache).replayer.Try(ctx, policy.Recorded(c.Settings))
			if err != nil {
				return nil, err
			}
			bill.Bill, bill.IsByUsage = end.RealBill()
			cache.bills.Add(key, bill)
		}
		bills[head.ID] = bill
	}
	return bills, nil
}

package chat_test

import (
	"testing"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
)

func TestAClearedPriceHidesTheServersUntilAnotherIsSet(t *testing.T) {
	servers := lab.Prices{{Model: memory.Builtin, Input: 1}}
	s := chat.NewService(chat.Config{Store: newRig(t).store, Models: &model.Catalog{}, Prices: servers})
	if err := s.ClearPrices(ctx, []string{memory.Builtin}); err != nil {
		t.Fatal(err)
	}
	if prices, err := s.Prices(ctx); err != nil || len(prices) > 0 {
		t.Errorf("got %v, %v", prices, err)
	}
	if err := s.SetPrices(ctx, lab.Prices{{Model: memory.Builtin, Input: 2}}); err != nil {
		t.Fatal(err)
	}
	if prices, err := s.Prices(ctx); err != nil || len(prices) != 1 || prices[0].Input != 2 {
		t.Errorf("got %v, %v", prices, err)
	}
}

package prices_test

import (
	"path/filepath"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/chat/documents"
	"memplay/memory/chat/prices"
	"memplay/memory/cost"
	"memplay/storage/sqlite"
)

func TestAClearedPriceHidesTheServersUntilAnotherIsSet(t *testing.T) {
	ctx, builtin := t.Context(), []string{memory.Builtin}
	store, err := sqlite.Open(ctx, filepath.Join(t.TempDir(), "chats.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	list := prices.List{Server: cost.Prices{{Model: memory.Builtin, Input: 1}}, Own: documents.Doc[prices.Own]{Store: store, Key: "own"}}
	if err := list.Clear(ctx, builtin); err != nil {
		t.Fatal(err)
	}
	if got, err := list.Read(ctx); err != nil || len(got) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
	if err := list.Set(ctx, builtin, cost.Prices{{Model: memory.Builtin, Input: 2}}); err != nil {
		t.Fatal(err)
	}
	if got, err := list.Read(ctx); err != nil || len(got) != 1 || got[0].Input != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTypedAmounts(t *testing.T) {
	got, err := prices.Amounts{Input: " $2.50", Output: "10"}.Parse("m")
	if want := (cost.Price{Model: "m", Input: 2.5, Cached: 2.5, Output: 10}); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"", "-1", "NaN", "1e99", "2,50"} {
		if _, err := (prices.Amounts{Input: bad, Cached: "1"}).Parse("m"); err == nil || !strings.Contains(err.Error(), "input price of m") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

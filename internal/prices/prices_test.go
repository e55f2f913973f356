package prices_test

import (
	"path/filepath"
	"testing"

	"memplay/internal/documents"
	"memplay/internal/prices"
	"memplay/memory"
	"memplay/memory/lab"
	"memplay/storage/sqlite"
)

func TestAClearedPriceHidesTheServersUntilAnotherIsSet(t *testing.T) {
	ctx, builtin := t.Context(), []string{memory.Builtin}
	store, err := sqlite.Open(ctx, filepath.Join(t.TempDir(), "chats.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	list := prices.List{Server: lab.Prices{{Model: memory.Builtin, Input: 1}}, Own: documents.Doc[prices.Own]{Store: store, Key: "own"}}
	if err := list.Clear(ctx, builtin); err != nil {
		t.Fatal(err)
	}
	if got, err := list.Read(ctx); err != nil || len(got) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
	if err := list.Set(ctx, builtin, lab.Prices{{Model: memory.Builtin, Input: 2}}); err != nil {
		t.Fatal(err)
	}
	if got, err := list.Read(ctx); err != nil || len(got) != 1 || got[0].Input != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

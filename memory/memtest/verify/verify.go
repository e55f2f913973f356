// Package verify fails a test with the difference between two values.
package verify

import (
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Test is a *testing.T, or a property test's.
type Test interface {
	Helper()
	Fatal(args ...any)
}

// Equal ends the test unless the values are alike in every field. Nil and empty lists are alike.
func Equal[T any](t Test, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		t.Fatal("-want +got:\n" + diff)
	}
}

package memory

import "encoding/json"

// Optional is a number that may be left to the provider. In JSON that is null.
type Optional[T int | float64] struct {
	Value T
	Set   bool
}

// Pointer returns the value, or nil if it is not set.
func (o Optional[T]) Pointer() *T {
	if !o.Set {
		return nil
	}
	return &o.Value
}

// MarshalJSON writes the number or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) { return json.Marshal(o.Pointer()) }

// UnmarshalJSON reads a number or null.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	*o = Optional[T]{Set: string(data) != "null"}
	return json.Unmarshal(data, &o.Value)
}

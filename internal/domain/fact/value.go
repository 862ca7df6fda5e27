// Package fact is the vocabulary in which every source reports on a unit.
package fact

import "encoding/json"

// Value is a fact as one change reports it: set, cleared or not mentioned.
// The zero Value is not mentioned, and clearing is setting the type's zero.
type Value[T any] struct {
	value     T
	mentioned bool
}

// Set mentions a fact with this value.
func Set[T any](value T) Value[T] { return Value[T]{value, true} }

// Clear mentions a fact as having no value.
func Clear[T any]() Value[T] { return Value[T]{mentioned: true} }

// Get returns the value, and whether it was mentioned.
func (v Value[T]) Get() (T, bool) { return v.value, v.mentioned }

// Or returns the value, or current when it was not mentioned.
func (v Value[T]) Or(current T) T {
	if v.mentioned {
		return v.value
	}
	return current
}

// Mentioned reports whether the change speaks of this fact.
func (v Value[T]) Mentioned() bool { return v.mentioned }

// IsZero lets the omitzero JSON option leave out what was not mentioned.
func (v Value[T]) IsZero() bool { return !v.mentioned }

// MarshalJSON writes the bare value. Tag fields omitzero, or silence reads back as cleared.
func (v Value[T]) MarshalJSON() ([]byte, error) { return json.Marshal(v.value) }

// UnmarshalJSON reads a value as set, and null as cleared.
func (v *Value[T]) UnmarshalJSON(data []byte) error {
	*v = Clear[T]()
	return json.Unmarshal(data, &v.value)
}

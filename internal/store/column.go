package store

import (
	"crypto/rand"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/oklog/ulid/v2"
)

// NewULID returns a public id for a row made at now.
func NewULID(now time.Time) string { return ulid.MustNew(ulid.Timestamp(now), rand.Reader).String() }

// TimeOfULID returns when the row with that id was made.
func TimeOfULID(id string) time.Time { return ulid.MustParse(id).Timestamp() }

// instant stores a time as UTC microseconds, and the zero time as NULL.
type instant time.Time

func (t instant) Value() (driver.Value, error) {
	if time.Time(t).IsZero() {
		return nil, nil
	}
	return time.Time(t).UnixMicro(), nil
}

func (t *instant) Scan(src any) error {
	micros, err := scanAs[int64](src)
	*t = instant{}
	if src != nil {
		*t = instant(time.UnixMicro(micros).UTC())
	}
	return err
}

// adapt sends every time, bound or scanned, through instant, so that none reaches the driver.
func adapt(values []any) []any {
	for i, value := range values {
		switch t := value.(type) {
		case time.Time:
			values[i] = instant(t)
		case *time.Time:
			values[i] = (*instant)(t)
		}
	}
	return values
}

// optionalText stores "" as NULL.
type optionalText[T ~string] struct{ text *T }

func optional[T ~string](text *T) optionalText[T] { return optionalText[T]{text} }

func (o optionalText[T]) Value() (driver.Value, error) {
	if *o.text == "" {
		return nil, nil
	}
	return string(*o.text), nil
}

func (o optionalText[T]) Scan(src any) error {
	s, err := scanAs[string](src)
	*o.text = T(s)
	return err
}

// jsonText stores a value as JSON.
type jsonText[T any] struct{ value *T }

func asJSON[T any](value *T) jsonText[T] { return jsonText[T]{value} }

func (j jsonText[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(j.value)
	return string(data), err
}

func (j jsonText[T]) Scan(src any) error {
	var fresh T // or fields that this row leaves out would keep the last row's values
	*j.value = fresh
	s, err := scanAs[string](src)
	if err != nil || s == "" {
		return err
	}
	return json.Unmarshal([]byte(s), j.value)
}

// scanFunc scans a text column with a function. NULL arrives as "".
type scanFunc func(string) error

func (f scanFunc) Scan(src any) error {
	s, err := scanAs[string](src)
	if err != nil {
		return err
	}
	return f(s)
}

func scanAs[T any](src any) (T, error) {
	v, ok := src.(T)
	if !ok && src != nil {
		return v, fmt.Errorf("stored as %T, not %T", src, v)
	}
	return v, nil
}

// sparseJSON is jsonText that stores a zero value as NULL.
type sparseJSON[T interface{ IsZero() bool }] struct{ jsonText[T] }

func asSparseJSON[T interface{ IsZero() bool }](value *T) sparseJSON[T] {
	return sparseJSON[T]{asJSON(value)}
}

func (j sparseJSON[T]) Value() (driver.Value, error) {
	if (*j.value).IsZero() {
		return nil, nil
	}
	return j.jsonText.Value()
}

// pointerJSON is jsonText that stores nil as NULL.
type pointerJSON[T any] struct{ jsonText[*T] }

func nullableJSON[T any](value **T) pointerJSON[T] { return pointerJSON[T]{asJSON(value)} }

func (j pointerJSON[T]) Value() (driver.Value, error) {
	if *j.value == nil {
		return nil, nil
	}
	return j.jsonText.Value()
}

package domain

import (
	"database/sql/driver"
	"fmt"
)

// ID is the private number of a row of T. Zero means none, and is stored as NULL.
type ID[T any] int64

// Value implements driver.Valuer.
func (id ID[T]) Value() (driver.Value, error) {
	if id == 0 {
		return nil, nil
	}
	return int64(id), nil
}

// Scan implements sql.Scanner.
func (id *ID[T]) Scan(src any) error {
	n, ok := src.(int64)
	if !ok && src != nil {
		return fmt.Errorf("an id is stored as %T", src)
	}
	*id = ID[T](n)
	return nil
}

// Package units is what people do with units in the dashboard: list them,
// read why one is as it is, and change it through the apply line.
package units

import (
	"hasp/internal/manage/hardware"
	"hasp/internal/store"
)

// Service reads and changes units on behalf of an actor.
type Service struct {
	db    *store.DB
	locks hardware.Locksmith
}

// New returns a service over db.
func New(db *store.DB, locks hardware.Locksmith) *Service { return &Service{db, locks} }

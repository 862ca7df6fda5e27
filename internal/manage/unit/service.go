// Package unit is what staff do to units, through the apply line.
package unit

import (
	"hasp/internal/identity/locksmith"
	"hasp/internal/store"
)

// Service changes units on behalf of an actor.
type Service struct {
	db    *store.DB
	locks locksmith.Locksmith
}

// New returns a service over db.
func New(db *store.DB, locks locksmith.Locksmith) *Service { return &Service{db, locks} }

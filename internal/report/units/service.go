// Package units lists units, and says why one is as it is.
package units

import "hasp/internal/store"

// Service reads units on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

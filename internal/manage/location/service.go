// Package location keeps companies and their locations.
package location

import (
	"fmt"

	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/store"
)

// Service adds, edits and finds companies and locations.
type Service struct {
	db        *store.DB
	locksmith hardware.Locksmith
}

// New returns the service.
func New(db *store.DB, locksmith hardware.Locksmith) *Service { return &Service{db, locksmith} }

// record adds an entry to the company's activity. The location may be zero.
func record(tx *store.Tx, actor permission.Actor, location store.LocationID, format string, args ...any) error {
	return tx.InsertActivity(&store.Activity{
		CompanyID: actor.Scope.Company, LocationID: location, Topic: store.TopicTeam,
		Author: actor.Author, Summary: fmt.Sprintf(format, args...),
	})
}

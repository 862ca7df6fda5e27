// Package location keeps companies and their locations.
package location

import (
	"fmt"

	"hasp/internal/base/crypt"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/locksmith"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service adds, edits and finds companies and locations.
type Service struct {
	db       *store.DB
	locks    locksmith.Locksmith
	accounts *account.Service
	key      crypt.Key
}

// New returns the service.
func New(db *store.DB, key crypt.Key, accounts *account.Service) *Service {
	return &Service{db, locksmith.New(key), accounts, key}
}

// record adds an entry to the company's activity. The location may be zero.
func record(tx *store.Tx, actor permission.Actor, location domain.LocationID, format string, args ...any) error {
	return tx.InsertActivity(&domain.Activity{
		CompanyID: actor.Scope.Company, LocationID: location, Topic: domain.TopicTeam,
		Author: actor.Author, Summary: fmt.Sprintf(format, args...),
	})
}

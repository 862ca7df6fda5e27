// Package tenant corrects a tenant's record, or merges it with a duplicate.
package tenant

import (
	"context"
	"fmt"

	"hasp/internal/apply"
	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service changes tenants on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Edit corrects a tenant's details. Seen is the token of their description, or blank.
func (s *Service) Edit(ctx context.Context, actor permission.Actor, ulid string, details fact.Details, seen string) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		tenant, err := tx.TenantForUpdate(actor.Scope, ulid)
		if err != nil {
			return err
		}
		plan, err := apply.Preview(tx, apply.Batch{
			Location: tenant.LocationID, Author: actor.Author,
			Tenants: []apply.TenantChange{{Tenant: tenant.ID, Details: details}},
		})
		if err != nil {
			return err
		}
		edited := plan.Tenant(tenant)
		changes, err := fault.CheckEdit("This record", seen, Describe(tenant.Person, plan.Location), Describe(edited.Person, plan.Location))
		if err != nil {
			return err
		}
		plan.SetSummary(fmt.Sprintf("Changed the record of %s: %s", tenant.Label(), changes))
		return plan.Commit(tx)
	})
}

// Describe words all that Edit can change.
func Describe(p domain.Person, at domain.Location) text.Description {
	return text.Description{
		{What: "first name", Is: p.FirstName},
		{What: "last name", Is: p.LastName},
		{What: "phone", Is: contact.FormatPhone(p.Phone, at.Country)},
		{What: "email", Is: p.Email},
	}
}

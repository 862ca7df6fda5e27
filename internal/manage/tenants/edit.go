package tenants

import (
	"cmp"
	"context"
	"fmt"

	"hasp/internal/apply"
	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Edit corrects a tenant's details. Seen is the token of their description, or blank.
func (s *Service) Edit(ctx context.Context, actor permission.Actor, ulid string, details fact.Details, seen string) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		tenant, err := hold(tx, actor.Scope, ulid)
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
		edited := cmp.Or(plan.Tenants()[tenant.ID], tenant)
		changes, err := fault.CheckEdit("This record", seen, Describe(tenant.Person, plan.Location), Describe(edited.Person, plan.Location))
		if err != nil {
			return err
		}
		plan.SetSummary(fmt.Sprintf("Changed the record of %s: %s", tenant.Label(), changes))
		return plan.Commit(tx)
	})
}

// Describe words all that Edit can change.
func Describe(p store.Person, at store.Location) text.Description {
	return text.Description{
		{What: "first name", Is: p.FirstName},
		{What: "last name", Is: p.LastName},
		{What: "phone", Is: contact.FormatPhone(p.Phone, at.Country)},
		{What: "email", Is: p.Email},
	}
}

// hold returns a tenant whom no other write can change until this transaction ends.
func hold(tx *store.Tx, scope store.Scope, ulid string) (store.Tenant, error) {
	tenant, err := tx.Tenant(scope, ulid)
	if err != nil {
		return tenant, err
	}
	if err := tx.HoldLocation(tenant.LocationID); err != nil {
		return tenant, err
	}
	return tx.TenantByID(tenant.ID)
}

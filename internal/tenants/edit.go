package tenants

import (
	"context"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/auth"
	"hasp/internal/explain"
	"hasp/internal/fact"
	"hasp/internal/fault"
	"hasp/internal/store"
	"hasp/internal/units"
)

// Edit corrects a tenant's details. If it is told what the form showed, it refuses when they have changed since.
func (s *Service) Edit(ctx context.Context, actor auth.Actor, ulid string, details fact.Details, seen fact.Value[store.Person]) error {
	if err := actor.Require(auth.Manage); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		tenant, err := hold(tx, actor.Scope, ulid)
		if err != nil {
			return err
		}
		plan, err := apply.Preview(tx, apply.Batch{
			Location: tenant.LocationID, Author: actor.Author, Summary: "Edited the record of " + tenant.Label(),
			Tenants: []apply.TenantChange{{Tenant: tenant.ID, Details: details}},
		})
		if err != nil {
			return err
		}
		// A repeat that changes nothing is harmless, however old its page.
		if shown := seen.Or(tenant.Person); shown != tenant.Person && len(plan.Tenants()) > 0 {
			return changedSince(shown, tenant, plan.Location)
		}
		return plan.Commit(tx)
	})
}

func changedSince(shown store.Person, tenant store.Tenant, at store.Location) error {
	var changes []string
	for _, d := range explain.At(at.Place()).PersonDifferences(shown, tenant.Person) {
		changes = append(changes, d.String())
	}
	return fault.New(fault.Conflict, "This record changed while the page was open, so nothing was saved. %s. Check, and send it again if it is still right.",
		strings.Join(changes, "; ")).WithCode(units.CodeStale)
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

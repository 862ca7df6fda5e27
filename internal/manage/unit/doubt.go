package unit

import (
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// SettleDoubt says whether a unit's tenant is the person who had it before.
func SettleDoubt(same bool) Action {
	summary := "Said that the tenant of %s is someone new"
	if same {
		summary = "Said that the tenant of %s is the same person as before"
	}
	return NewAction(summary, func(_ *store.Tx, unit *domain.Unit, _ domain.Location) (apply.Change, error) {
		if unit.Doubt.IsZero() {
			return apply.Change{}, fault.New(fault.Conflict, "There is no longer a question about who rents %s.", unit.Name)
		}
		return apply.Change{SamePerson: fact.Set(same)}, nil
	})
}

// FormerTenant returns the tenant whom a loaded unit's doubt is about.
func (s *Service) FormerTenant(ctx context.Context, unit *domain.Unit) (domain.Tenant, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(unit.Doubt.Former) })
}

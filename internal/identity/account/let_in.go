package account

import (
	"context"

	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// AllowLetIn says whether the support and staff of the actor's company may let a tenant in for a short while.
func (s *Service) AllowLetIn(ctx context.Context, actor permission.Actor, allowed bool) error {
	return s.administer(ctx, actor, func(tx *store.Tx) error {
		company, err := tx.Company(actor.Scope.Company)
		if err != nil || company.DeskMayLetIn == allowed {
			return err
		}
		if err := tx.SetDeskMayLetIn(company.ID, allowed); err != nil {
			return err
		}
		if allowed {
			return record(tx, company.ID, actor.Author, "Allowed support and staff to let a tenant in for up to an hour")
		}
		return record(tx, company.ID, actor.Author, "Stopped support and staff from letting a tenant in")
	})
}

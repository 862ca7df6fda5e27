package activity

import (
	"cmp"
	"context"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const usualPeriod = 30 // days

// OverrideQuery asks about the overrides at one location or, given none, at all.
type OverrideQuery struct {
	Location string // a ULID
	Kind     access.OverrideKind
	Page     domain.Page
	Period   Period // of the counts; the last 30 days if both ends are open
}

// Overrides is a page of those in force, and who set how many over a period.
type Overrides struct {
	OverrideQuery
	InForce  []store.OverrideInForce
	Total    int
	ByPerson []store.OverrideCount
}

// Overrides answers a query.
func (s *Service) Overrides(ctx context.Context, actor permission.Actor, q OverrideQuery) (*Overrides, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Overrides, error) {
		scope, err := tx.Narrow(actor.Scope, q.Location)
		if err := cmp.Or(err, q.Period.check()); err != nil {
			return nil, err
		}
		o := &Overrides{OverrideQuery: q}
		if q.Period == (Period{}) {
			home, err := tx.HomeZone(scope)
			if err != nil {
				return nil, err
			}
			o.Period.First = civil.Of(tx.Now, home).AddDays(1 - usualPeriod)
		}
		if o.InForce, o.Total, err = tx.OverridesInForce(scope, q.Kind, q.Page); err != nil {
			return nil, err
		}
		o.ByPerson, err = tx.CountOverrides(scope, store.Days(o.Period))
		return o, err
	})
}
